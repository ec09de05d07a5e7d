"""What a policy is, and how simulate and Agent call on one."""

from __future__ import annotations

import copy
from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass
from typing import ClassVar

from ._arguments import Floats, Ints, number, real_array, same
from ._belief import Belief
from ._ties import best_arms


@dataclass(frozen=True)
class Policy(ABC):
    """A rule that gives every arm an index. Subclass it and write ``index``.

    For further parameters, make the subclass a frozen dataclass. An ``__init__`` of your
    own must call ``super().__init__(alpha)``.

    A policy may keep state, with a row for each trial. ``simulate`` and ``compare`` play
    each block of trials on a deep copy, so they leave your object as it was. If it holds
    what cannot be copied, such as an open file, the copy is shallow. A deep copy misses
    what an environment changes in your object during the run, and that gets a warning. Let
    the policy fetch such a thing through a function, such as ``lambda: mask``.

    Args:
        alpha: The factor α on the confidence width.

    Attributes:
        pulls_lowest: Whether the lowest index wins, and not the highest. Set it on the class.

    Example:
        LinUCB with OFUL's radius, for λ = S = 1, R = 0.1 and a failure probability of 0.05.

        >>> import numpy as np
        >>> from linimed import Agent, Policy
        >>> class OFUL(Policy):
        ...     def index(self, belief):
        ...         log_term = belief.log_det + 2 * np.log(1 / 0.05)
        ...         radius = 0.1 * np.sqrt(log_term)[:, None] + 1
        ...         norm = np.linalg.norm(belief.whitened, axis=2)
        ...         return belief.mean + self.alpha * radius * norm
        ...     traced_values = index
        >>> Agent(OFUL(), dim=2).select([[0.5, 0], [0, 1]])
        1
    """

    alpha: float = 1.0
    pulls_lowest: ClassVar[bool] = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "alpha", number("alpha", self.alpha))

    def __eq__(self, other: object) -> bool:
        # The dataclass's own test would miss whatever a plain subclass stores.
        if type(other) is not type(self) or vars(other).keys() != vars(self).keys():
            return False
        return all(same(value, vars(other)[key]) for key, value in vars(self).items())

    @property
    def name(self) -> str:
        """The label in tables and plots, by default the name of the class."""
        return type(self).__name__

    @abstractmethod
    def index(self, belief: Belief) -> Floats:
        """Give every arm its index.

        Args:
            belief: What is known in this round.

        Returns:
            An array of shape (trials, K). Infinities are allowed, and NaN is not.
        """

    def traced_values(self, belief: Belief) -> Floats:
        """Give the values in which a trace measures the estimated gaps.

        It is called only for a trace, and on a copy of the policy. So it cannot change the
        run, except through an attribute that cannot be copied, such as shared memory.

        Args:
            belief: What is known in this round.

        Returns:
            An array of shape (trials, K), by default the estimated means.
        """
        return belief.mean


def own_copy(policy: Policy) -> Policy:
    """A copy for one call, which shares only the attributes that cannot be copied."""
    with suppress(Exception):  # open files, locks and shared memory each refuse in their own way
        return copy.deepcopy(policy)
    twin = copy.copy(policy)
    for name, part in vars(policy).items():
        with suppress(Exception):
            vars(twin)[name] = copy.deepcopy(part, {id(policy): twin})
    return twin


def decide(policy: Policy, belief: Belief) -> tuple[Floats, Ints]:
    """Every arm's index, and the arm pulled in each trial."""
    index = real_array("the policy's index", policy.index(belief))
    if index.shape != belief.mean.shape:
        wanted = f"(trials, K) = {belief.mean.shape}"
        raise ValueError(f"{policy.name}.index must return shape {wanted}, got {index.shape}")
    if policy.pulls_lowest:  # an index on a log scale is exact to about 1e-16, even near zero
        return index, best_arms(-index, 1.0, belief.ties, belief.tie_weights, belief.rng)
    return index, belief.argmax(index)
