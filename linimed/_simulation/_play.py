"""The loop over rounds, for one block of trials."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from .._arguments import Floats, Ints, sum_of_squares
from .._belief import Belief
from .._confidence import refuse_unscaled
from .._policies import POLICIES
from .._policy import Policy, decide, own_copy
from .._ridge import ManyRidges
from .._ties import row_max
from ._independence import PolicyWatch, WorldWatch
from ._setup import Round, Setup, checked_round

Record = dict[str, np.ndarray]  # arrays that start with the axes (trials, recorded rounds)
Progress = Callable[[int], object]  # is told how many rounds have been played
HARMLESS = [kind.traced_values for kind in POLICIES.values()]  # they draw and keep nothing


class Noticed(NamedTuple):
    """What a block saw that may call for a warning."""

    longest: float  # among the arms pulled
    policy_doubt: str | None
    world_doubt: str | None
    checksum: int | None  # of rewards that were drawn without the block's generator


def play(policy: Policy, setup: Setup, block: int, record: Record, advance: Progress) -> Noticed:
    """Play as many trials as the record has rows, and fill it in."""
    # Separate streams: what the policy draws never changes what the environment draws.
    streams = np.random.SeedSequence(setup.seed, spawn_key=(block,)).spawn(2)
    world, rng = map(np.random.default_rng, streams)
    untouched = world.bit_generator.state
    trials, copied = len(record["arm"]), PolicyWatch(policy)
    rounds = setup.environment.rounds(trials, world)
    learner = _Learner(setup, trials, rng)
    recorder = _Recorder(setup, record)

    for step in range(1, setup.horizon + 1):
        if (given := next(rounds, None)) is None:
            raise ValueError(
                f"horizon is {setup.horizon}, but the environment has {step - 1} rounds"
            )
        round_ = checked_round(given, trials, setup.dim)
        belief = learner.believe(round_, step)
        if step == 1:
            used_rng = world.bit_generator.state != untouched
            watch = WorldWatch(round_, setup.sample, trials, used_rng, search=block == 0)
        watch.see(round_)

        traced = setup.trace and step == recorder.due
        before = rng.bit_generator.state if traced else None
        index, arm = decide(copied.policy, belief)
        reward, true_gap = recorder.pay(round_, arm)
        if traced:
            recorder.trace(belief, copied.policy.alpha, _gaps(copied.policy, belief, index, before))
            recorder.write(true_mean=round_[1], true_gap=true_gap, index=index)
            recorder.write(estimate=learner.ridge.theta)
        if step == recorder.due:
            recorder.close_round(arm)
        learner.learn(belief.arms, arm, reward)
        if step % copied.every == 0 or step == setup.horizon:
            copied.look()
        advance(trials)
    world_doubt = watch.doubt() if setup.trials > 1 else None
    policy_doubt = copied.doubt(other_blocks=setup.trials > trials)
    return Noticed(learner.longest, policy_doubt, world_doubt, watch.checksum)


class _Learner:
    """Each trial's estimate, and the rewards that are still on their way to it."""

    def __init__(self, setup: Setup, trials: int, rng: np.random.Generator) -> None:
        self.setup, self.rng, self.rows = setup, rng, np.arange(trials)
        self.ridge = ManyRidges(trials, setup.k, setup.dim, setup.confidence.ridge)
        self.in_transit: deque[tuple[Floats, Floats]] = deque()
        self.longest = 0.0
        # Arms that equal the sample's were checked in advance.
        self.sample_bytes = setup.sample[0].tobytes()
        self.sample_arms = np.broadcast_to(setup.sample[0], (trials, setup.k, setup.dim))

    def believe(self, round_: Round, step: int) -> Belief:
        arms, means, rewards, weights = round_
        setup, ridge = self.setup, self.ridge
        self.projected = ridge.project(arms)
        whitened, mean = self.projected[..., :-1], self.projected[..., -1].copy("K")
        size = sum_of_squares(means) + sum_of_squares(rewards)
        if arms.ndim == 2 and arms.tobytes() == self.sample_bytes:
            arms = self.sample_arms
        else:
            size += sum_of_squares(mean)  # a bad feature spoils its arm's mean
        if not math.isfinite(size):
            raise ValueError(f"arms, means or rewards hold NaN or infinity in round {step}")
        if arms.ndim == 2:
            arms = np.broadcast_to(arms, whitened.shape)
        t = step - len(self.in_transit)
        beta, horizon, ties = setup.confidence.beta(t, setup.dim), setup.horizon, setup.ties
        return Belief(
            t, horizon, beta, arms, mean, whitened, self.rng, ties, weights, ridge.log_det
        )

    def learn(self, arms: Floats, arm: Ints, reward: Floats) -> None:
        if arms is not self.sample_arms:
            x = arms[self.rows, arm]
            self.longest = max(self.longest, math.sqrt(row_max(np.vecdot(x, x))))
            refuse_unscaled("arms", self.longest, self.setup.confidence)
        if not self.setup.delay:
            self.ridge.update(self.projected[self.rows, arm], reward)
            return
        self.in_transit.append((arms[self.rows, arm], reward))
        if len(self.in_transit) > self.setup.delay:
            x, reward = self.in_transit.popleft()
            self.ridge.update(self.ridge.project(x[:, None])[:, 0], reward)


class _Recorder:
    """Keeps each trial's score, and fills in the record a column at a time."""

    def __init__(self, setup: Setup, record: Record) -> None:
        self.record, self.k, self.rows = record, setup.k, np.arange(len(record["arm"]))
        self.regret, self.earned = np.zeros((2, len(self.rows)))
        self.schedule = enumerate(setup.recorded)
        self.column, self.due = next(self.schedule)

    def pay(self, round_: Round, arm: Ints) -> tuple[Floats, Floats]:
        """Add the pulled arms' rewards and true gaps to the score, and return them."""
        _, means, rewards, _ = round_
        reward = rewards[self.rows, arm] if rewards.ndim == 2 else rewards[arm]
        true_gap = row_max(means) - (means[self.rows, arm] if means.ndim == 2 else means[arm])
        self.regret += true_gap
        self.earned += reward
        return reward, true_gap

    def write(self, **values: Any) -> None:
        for name, value in values.items():
            self.record[name][:, self.column] = value

    def trace(self, belief: Belief, alpha: float, gap: Floats) -> None:
        if belief.mean.shape[1] != self.k:
            raise ValueError("trace needs the same number of arms in every round")
        width = np.sqrt(belief.squared_width(alpha))
        self.write(arms=belief.arms, beta=belief.beta, mean=belief.mean, width=width, gap=gap)

    def close_round(self, arm: Ints) -> None:
        self.write(regret=self.regret, reward=self.earned, arm=arm)
        self.column, self.due = next(self.schedule, (0, 0))  # no round is numbered 0


def _gaps(policy: Policy, belief: Belief, index: Floats, rng_state: Any) -> Floats:
    """The estimated gaps, found without changing the run."""
    if policy.traced_values == policy.index:
        value = index
    elif getattr(policy.traced_values, "__func__", None) in HARMLESS:
        value = policy.traced_values(belief)
    else:  # any other method may draw numbers or keep state, so it gets copies of both
        rng = np.random.default_rng(0)
        rng.bit_generator.state = rng_state
        value = own_copy(policy).traced_values(replace(belief, rng=rng))
    return value.max(axis=1, keepdims=True) - value
