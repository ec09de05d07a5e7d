"""Cheap signs that trials are not independent. They catch the usual slips, and prove nothing."""

import copy
import pickle
import random
import zlib
from contextlib import suppress
from typing import Any

import numpy as np

from .._arguments import Floats
from .._policies import POLICIES
from .._policy import Policy
from ._setup import Round

NOT_INDEPENDENT = "The trials are not independent, so an interval over them is too narrow: "
SHARED_DRAW = NOT_INDEPENDENT + (
    "they share the same rewards, or the same random arms or theta. Give whatever the environment "
    "draws a first axis of length trials, or use ArrayArms with resample=True."
)
REPEATED_ROUNDS = NOT_INDEPENDENT + (
    "each block of trials meets the same rewards. Draw them from the rng that is given to rounds."
)
RESTARTED_GENERATOR = NOT_INDEPENDENT + (
    "each block of trials restarts the policy's own random generator. Draw from belief.rng."
)
SHARED_STATE = (
    "The policy cannot be copied in full, so all blocks of trials share its lists and arrays. "
    "If it remembers anything in them, clear that when a trial starts."
)
MISSED_CHANGE = (
    "The policy's attribute {!r} changed during the run, but the run plays on a copy, which did "
    "not see that. Have the policy fetch it through a function, such as lambda: mask."
)
BYTES_A_ROUND = 10_000  # a larger policy is not looked at in every round
GENERATORS = (np.random.Generator, np.random.RandomState, random.Random)
# Fewer may well draw the same thing by chance. With two thetas at odds of 9 to 1, this many all
# agree, and differ from the sample, once in 2,000 runs.
ENOUGH_TRIALS = 50


class PolicyWatch:
    """Makes a block's copy of the policy, and sees whether copying did harm."""

    def __init__(self, original: Policy) -> None:
        copies: dict[int, Any] = {}
        try:
            self.policy = copy.deepcopy(original, copies)
        except Exception:  # what a lock guards is meant to be shared, so nothing is copied
            self.policy = copy.copy(original)
        self.generators = [part for part in copies.values() if isinstance(part, GENERATORS)]
        self.unused = pickle.dumps(self.generators)
        self.held, self.given = vars(original), dict(vars(self.policy))
        watched = {} if type(original) in POLICIES.values() else self.held  # ours are frozen
        self.before = {name: was for name, part in watched.items() if (was := _contents(part))}
        self.changed: set[str] = set()
        self.every = 1 + sum(map(len, self.before.values())) // BYTES_A_ROUND

    def look(self) -> None:
        """Note which attributes of the caller's own policy have changed."""
        for name, was in self.before.items():
            if name not in self.changed and _contents(self.held.get(name)) != was:
                self.changed.add(name)

    def doubt(self, other_blocks: bool) -> str | None:
        if missed := [key for key in self.changed if self.given.get(key) is not self.held.get(key)]:
            return MISSED_CHANGE.format(min(missed))
        if other_blocks and pickle.dumps(self.generators) != self.unused:
            return RESTARTED_GENERATOR
        return SHARED_STATE if other_blocks and self.changed else None


def _contents(part: object) -> bytes | None:
    """Bytes that change when the part does, if that could matter and can be seen."""
    with suppress(Exception):  # what cannot be pickled
        return None if callable(part) or isinstance(part, GENERATORS) else pickle.dumps(part)
    return None


class WorldWatch:
    """Compares a block's first round with the sample, which was drawn from other random numbers.

    Whatever differs from the sample is random. If all trials have it alike, it was drawn once.
    It is enough to ``search`` one block for that.
    """

    def __init__(
        self, first: Round, sample: Round, trials: int, used_rng: bool, search: bool
    ) -> None:
        places = range(3) if search and trials > 1 else ()  # of arms, means and rewards
        self.suspects = [i for i in places if _drawn_once(first[:3][i], sample[:3][i])]
        self.axes = [part.ndim for part in sample[:3]]
        self.one_theta = search and trials >= ENOUGH_TRIALS and _theta_drawn_once(first, sample)
        self.same_rewards = trials > 1 or _close(first[2], sample[2])
        # Rewards that are not from the block's generator may be the same in every block. That is
        # no fault if nothing is random, and then every trial is paid the first trial's means.
        self.checksum = None if used_rng or (np.atleast_2d(first[1])[0] == first[2]).all() else 0

    def see(self, round_: Round) -> None:
        rewards = round_[2]
        self.same_rewards = self.same_rewards and rewards.ndim == 1
        if self.suspects:
            self.suspects = [i for i in self.suspects if _alike(round_[:3][i], self.axes[i])]
        if self.checksum is not None:
            self.checksum = zlib.crc32(rewards.flat[:64].tobytes(), self.checksum)

    def doubt(self) -> str | None:
        return SHARED_DRAW if self.suspects or self.one_theta or self.same_rewards else None


def _alike(part: Floats, axes: int) -> bool:
    """Whether all trials have the same, where one trial's part has so many axes."""
    if part.ndim == axes or part.strides[0] == 0:  # no axis of trials, or a broadcast one
        return True
    return len(part) >= ENOUGH_TRIALS and all(np.array_equal(row, part[0]) for row in part)


def _close(a: Floats, b: Floats) -> bool:
    return a.shape == b.shape and bool(np.abs(a - b).max() <= 1e-5 * np.abs(b).max())


def _drawn_once(part: Floats, sample: Floats) -> bool:
    one_trial = part if part.ndim == sample.ndim else part[0]
    return _alike(part, sample.ndim) and not _close(one_trial, sample)


def _theta_drawn_once(first: Round, sample: Round) -> bool:
    """Whether one theta explains the means of all trials, and does not explain the sample's."""
    arms, means = first[0], first[1]
    if arms.ndim == 2 or means.ndim == 1:
        return False
    x, y = arms.reshape(means.size, -1), means.ravel()
    if len(np.unique(y)) < 2 * x.shape[1]:  # so few values may fit by chance
        return False
    theta, _, rank, _ = np.linalg.lstsq(x, y)
    return rank == len(theta) and _close(x @ theta, y) and not _close(sample[0] @ theta, sample[1])
