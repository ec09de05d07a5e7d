"""Check a request for a simulation, and each round that its environment yields."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from .._arguments import Floats, Ints, floats, instance, integer, one_of, real_array, shape_error
from .._confidence import Confidence, refuse_unscaled
from .._environments import ArrayArms, Environment
from .._ridge import MAX_DIM

MAX_STEPS = 10**10  # trials x horizon
MAX_STORED = 10**8  # numbers held in memory: 800 MB
# A block's arrays should fit the cache. Each block has its own random streams, so a change
# to these two changes every seeded result.
BLOCK_NUMBERS = 2**18
BLOCK_TRIALS = 1000

Round = tuple[Floats, Floats, Floats, Ints | None]  # arms, means, rewards and tie weights


class Setup:
    """Everything about a simulation but the policy, checked."""

    def __init__(
        self,
        environment: Environment,
        horizon: int,
        trials: int,
        confidence: Confidence,
        seed: int,
        ties: str,
        delay: int,
        checkpoints: ArrayLike | None,
        trace: bool,
    ) -> None:
        self.environment = instance("environment", environment, Environment, "FixedArms(...)")
        self.confidence = instance("confidence", confidence, Confidence, "Confidence()")
        self.horizon, self.trials = integer("horizon", horizon), integer("trials", trials)
        integer("trials x horizon", self.trials * self.horizon, most=MAX_STEPS)
        self.seed, self.delay = integer("seed", seed, least=0), integer("delay", delay, least=0)
        self.ties = one_of("ties", ties, "random", "first")
        self.recorded = _rounds_to_record(checkpoints, self.horizon)
        self.trace = trace
        _refuse_too_few_rounds(environment, self.horizon)

        self.sample = _sample_round(environment, self.seed)
        self.longest = np.linalg.norm(self.sample[0], axis=1).max()
        refuse_unscaled("arms", self.longest, confidence)
        self.k, self.dim = k, dim = self.sample[0].shape
        self.block = min(max(BLOCK_NUMBERS // (dim * dim + k * (2 * dim + 8)), 1), BLOCK_TRIALS)
        # The shape of everything that is recorded for one trial in one round.
        self.shapes: dict[str, tuple[int, ...]] = dict(regret=(), reward=(), arm=())
        if trace:
            self.shapes |= dict(arms=(k, dim), estimate=(dim,), true_gap=(), beta=())
            self.shapes |= dict.fromkeys(["true_mean", "mean", "width", "gap", "index"], (k,))

    def check_memory(self, policies: int, summary: int) -> None:
        """``summary`` is the size of what will replace one policy's record of one round."""
        recorded = self.trials * sum(map(math.prod, self.shapes.values()))
        a_round = policies * max(recorded, summary) + 1
        in_transit = min(self.trials, self.block) * (self.dim + 1) + 50  # and the arrays' headers
        stored = a_round * len(self.recorded) + in_transit * min(self.delay, self.horizon)
        if stored > MAX_STORED:
            raise ValueError(
                f"the run would hold {stored:,} numbers, and the limit is {MAX_STORED:,}: "
                "use fewer trials or a shorter delay, or record fewer rounds with checkpoints"
            )


def _refuse_too_few_rounds(environment: Environment, horizon: int) -> None:
    # A subclass with rounds of its own may have any number of them.
    if isinstance(environment, ArrayArms) and type(environment).rounds is ArrayArms.rounds:
        if not environment.resample and horizon > (rounds := len(environment.rewards)):
            raise ValueError(f"horizon is {horizon}, but the environment has {rounds} rounds")


def _sample_round(environment: Environment, seed: int) -> Round:
    """A first round of one trial, without the axis of trials."""
    # With one trial, an axis of trials cannot pass for an axis of arms.
    rounds = environment.rounds(1, np.random.default_rng(seed))
    first = next(rounds, None) if isinstance(rounds, Iterator) else None
    if not isinstance(first, tuple) or len(first) not in (3, 4):
        raise ValueError("environment.rounds must yield tuples (arms, means, rewards)")
    arms = floats("the environment's arms", first[0], ("K", "d"), ("trials", "K", "d"))
    dim = integer("the number of features", arms.shape[-1], most=MAX_DIM)
    arms, means, rewards, _ = checked_round(first, 1, dim)
    return arms.reshape(-1, dim).copy(), means.flatten(), rewards.flatten(), None


def _rounds_to_record(checkpoints: ArrayLike | None, horizon: int) -> range | Ints:
    if checkpoints is None:
        return range(1, horizon + 1)
    if isinstance(checkpoints, range):  # it takes no memory until it is made an array
        integer("checkpoints (their number)", len(checkpoints), least=0, most=MAX_STORED // 4)
    rounds = floats("checkpoints", checkpoints, ("n",))
    if (rounds % 1).any() or (np.diff(rounds, prepend=0) <= 0).any() or rounds[-1] > horizon:
        raise ValueError(f"checkpoints must be increasing whole numbers from 1 to {horizon}")
    return rounds.astype(np.intp)


def checked_round(round_: tuple[ArrayLike, ...], trials: int, dim: int) -> Round:
    """The arms, means, rewards and tie weights. What all trials share has no axis of trials."""
    arms = real_array("the environment's arms", round_[0])
    means = real_array("the environment's means", round_[1])
    rewards = real_array("the environment's rewards", round_[2])
    k = arms.shape[-2] if arms.ndim > 1 else 0
    if not k or arms.shape not in ((trials, k, dim), (k, dim)):
        raise shape_error("the environment's arms", arms, (trials, "K", dim), ("K", dim))
    for name, part in (("means", means), ("rewards", rewards)):
        if part.shape not in ((trials, k), (k,)):
            raise shape_error(f"the environment's {name}", part, (trials, k), (k,))
    if len(round_) == 3:
        return arms, means, rewards, None
    weights = np.asarray(round_[3])
    if weights.shape != (k,) or weights.dtype.kind not in "iu" or weights.min() < 1:
        raise ValueError(f"the environment's tie weights must be {k} positive integers")
    return arms, means, rewards, weights
