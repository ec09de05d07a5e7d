"""Where arms and rewards come from."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import Floats, floats, integer, number
from ._labels import aligned, labels, paired
from ._ridge import MAX_DIM

Rounds = Iterator[tuple[np.ndarray, ...]]


class Environment(ABC):
    """A source of rounds. Subclass it and write ``rounds``.

    An interval over trials covers only what each trial draws for itself. With a θ for
    each trial, as below, it is about the mean over problems. With θ fixed beforehand, it
    is about that one problem. A θ drawn in ``rounds`` for all trials gives neither, and
    gets a warning where that is easily seen.

    Example:
        >>> import numpy as np
        >>> from linimed import Environment, LinUCB, simulate
        >>> class Clicks(Environment):
        ...     def rounds(self, trials, rng):
        ...         theta = rng.dirichlet(np.ones(3), size=trials)
        ...         while True:
        ...             arms = rng.dirichlet(np.ones(3), size=(trials, 5))
        ...             means = np.matvec(arms, theta)
        ...             yield arms, means, rng.random((trials, 1)) < means
        >>> simulate(LinUCB(), Clicks(), horizon=200, trials=50).regret.shape
        (50, 200)
    """

    @abstractmethod
    def rounds(self, trials: int, rng: np.random.Generator) -> Rounds:
        """Yield one round after another, for a block of trials.

        It is called afresh for every block, and once beforehand with ``trials=1``. Keep
        any state in local variables.

        Args:
            trials: The number of trials in the block.
            rng: The source of all randomness, so that every policy meets the same rounds.

        Yields:
            Tuples ``(arms, means, rewards)`` of the features, (trials, K, d), the expected
            rewards, (trials, K), and what pulling each arm would pay, (trials, K). What is
            not random may leave out the first axis, and K may change between rounds.

            A fourth item may give the tie weights, K positive integers that say how many
            identical arms each arm stands for in a random tie. The paper's protocols use
            them, so a wrapper should pass on all the items of a round.
        """


def noisy(means: Floats, noise: float, trials: int, rng: np.random.Generator) -> Floats:
    return means + rng.normal(0, noise, (trials, 1))


class FixedArms(Environment):
    """The same arms in every round. An arm x pays x·θ, plus Gaussian noise.

    Args:
        arms: The features, (K, d).
        theta: The true parameter θ, (d,).
        noise: The standard deviation of the noise.
    """

    def __init__(self, arms: ArrayLike, theta: ArrayLike, noise: float = 1.0) -> None:
        order = labels(arms)
        self.arms = floats("arms", aligned("arms", arms, order), ("K", "d")).copy()
        self.theta = floats("theta", aligned("theta", theta, order), self.arms.shape[1:]).copy()
        self.noise = number("noise", noise)

    def rounds(self, trials: int, rng: np.random.Generator) -> Rounds:
        means = self.arms @ self.theta
        while True:
            yield self.arms, means, noisy(means, self.noise, trials, rng)


class SphereArms(Environment):
    """Fresh arms in every round, uniform on the unit sphere. They pay x·θ, plus Gaussian noise.

    Args:
        k: The number K of arms in a round.
        theta: The true parameter θ, (d,).
        noise: The standard deviation of the noise.
    """

    def __init__(self, k: int, theta: ArrayLike, noise: float = 1.0) -> None:
        self.theta = floats("theta", theta, ("d",)).copy()
        integer("the length of theta", len(self.theta), most=MAX_DIM)
        self.k = integer("k", k, most=10**7 // len(self.theta))
        self.noise = number("noise", noise)

    def rounds(self, trials: int, rng: np.random.Generator) -> Rounds:
        while True:
            arms = rng.standard_normal((trials, self.k, len(self.theta)))
            arms /= np.sqrt(np.einsum("nkd,nkd->nk", arms, arms))[..., None]
            means = arms @ self.theta
            yield arms, means, noisy(means, self.noise, trials, rng)


class ArrayArms(Environment):
    """Your own n rounds, in which the reward of every arm is known.

    Regret is measured against each round's luckiest arm. With noisy rewards it grows
    linearly for any policy, so compare by ``metric="reward"``.

    Args:
        arms: The features, (n, K, d), or (K, d) if they never change.
        rewards: What each arm pays in each round, (n, K). If a round's arms are a DataFrame,
            labelled rewards are matched to its rows. Otherwise they are read by position.
        resample: Whether each trial draws its rounds with replacement. If not, all trials
            play them in order, and the horizon is at most n.
    """

    def __init__(self, arms: ArrayLike, rewards: ArrayLike, *, resample: bool = True) -> None:
        features = aligned("arms", arms, labels(arms))
        self.arms = floats("arms", features, ("n", "K", "d"), ("K", "d")).copy()
        shape = self.arms.shape[:2] if self.arms.ndim == 3 else ("n", len(self.arms))
        self.rewards = floats("rewards", paired(rewards, arms), shape).copy()
        self.resample = resample

    def rounds(self, trials: int, rng: np.random.Generator) -> Rounds:
        played = 0
        while self.resample or played < len(self.rewards):
            rows = rng.integers(len(self.rewards), size=trials) if self.resample else played
            rewards = self.rewards[rows]
            yield self.arms[rows] if self.arms.ndim == 3 else self.arms, rewards, rewards
            played += 1
