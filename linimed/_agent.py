"""One learner, driven round by round by the user's own loop."""

from __future__ import annotations

import copy
import math
from dataclasses import asdict
from threading import RLock
from types import DynamicClassAttribute
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ._agent_file import FilePath, blame_file, read_agent, write_agent
from ._arguments import Floats, floats, instance, integer, one_of
from ._belief import Belief
from ._confidence import DEFAULT_CONFIDENCE, Confidence, refuse_unscaled, warn_if_long
from ._labels import Labels, aligned, feature_order, labels, row_labels
from ._policies import POLICIES, LinIMED2
from ._policy import Policy, decide, own_copy
from ._ridge import MAX_DIM, OneRidge
from ._ties import row_max

BUILT_IN = {kind.__name__: kind for kind in POLICIES.values()}


def _generator(seed: int) -> np.random.Generator:
    """A stream apart from ``default_rng(seed)`` and its children, which may drive the world."""
    apart = np.random.SeedSequence(integer("seed", seed, least=0), spawn_key=tuple(b"agent"))
    return np.random.Generator(np.random.PCG64(apart))


class Agent:
    """One learner for your own loop: ask it for an arm, then tell it the reward.

    It knows arms only by their features, so they may change from round to round. A call
    that raises leaves the estimate and the random numbers as they were. Threads may
    share an agent.

    Args:
        policy: The rule, such as ``LinIMED3()``. The agent plays on this very object, so
            if a policy of your own remembers anything, make a new one for each agent.
        dim: The length d of a feature vector.
        confidence: What the learner assumes about the problem.
        horizon: The planned number of rounds. Only LinIMED-2 needs it, and play may go
            past it.
        seed: The seed of the agent's random numbers. They are independent of those of
            ``numpy.random.default_rng(seed)``.
        ties: ``"random"`` picks evenly among tied arms, and ``"first"`` takes the first.

    Attributes:
        policy: The policy that is played. Assign another to go on from the same estimate.

    Example:
        >>> import numpy as np
        >>> from linimed import Agent, Confidence, LinIMED3
        >>> arms, theta = np.eye(3), np.array([0.2, 0.9, 0.5])
        >>> agent = Agent(LinIMED3(), 3, confidence=Confidence(noise=0.1))
        >>> for _ in range(200):
        ...     arm = agent.select(arms)
        ...     agent.update(arms[arm], reward=arms[arm] @ theta)
        >>> agent.explain(arms).round(2)
           mean  width  index  chosen
        0  0.19   0.35   4.04   False
        1  0.89   0.14   3.88    True
        2  0.49   0.26   3.91   False
    """

    def __init__(
        self,
        policy: Policy,
        dim: int,
        *,
        confidence: Confidence = DEFAULT_CONFIDENCE,
        horizon: int | None = None,
        seed: int = 0,
        ties: str = "random",
    ) -> None:
        self._policy = instance("policy", policy, Policy, "LinIMED3()")
        self._dim = integer("dim", dim, most=MAX_DIM)
        self._confidence = instance("confidence", confidence, Confidence, "Confidence()")
        if horizon is None and isinstance(policy, LinIMED2):
            raise ValueError("horizon is needed by LinIMED-2, which caps an index at log(horizon)")
        self._horizon = None if horizon is None else integer("horizon", horizon)
        self._ties = one_of("ties", ties, "random", "first")
        self._rng = _generator(seed)
        self._ridge = OneRidge.empty(self._dim, confidence.ridge)
        self._observations = 0
        self._warned = False
        # Two underscores keep these clear of the names that subclasses use.
        self.__labels: Labels = None
        self.__lock = RLock()

    def __repr__(self) -> str:
        return f"<Agent {self._policy}, dim={self._dim}, {self._observations} observations>"

    def __getstate__(self) -> dict[str, Any]:
        with self.__lock:
            return vars(self) | {"_Agent__lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_policy" not in state:  # one release pickled other names
            state |= {"_policy": state.pop("policy"), "_Agent__labels": state.pop("_labels")}
        vars(self).update({"_Agent__labels": None} | state, _Agent__lock=RLock())

    @DynamicClassAttribute  # a dataclass would take a property for the default of its field
    def policy(self) -> Policy:
        return vars(self)["policy"] if "policy" in vars(self) else self._policy

    @policy.setter
    def policy(self, value: Policy) -> None:
        vars(self)["policy"] = value  # a subclass may use the name for something else
        if isinstance(value, Policy):
            self._policy = value

    @property
    def observations(self) -> int:
        """The number of rewards seen."""
        return self._observations

    @property
    def estimate(self) -> Floats:
        """A copy of the ridge estimate of θ, of shape (d,)."""
        return self._ridge.theta

    def select(self, arms: ArrayLike) -> int:
        """Choose an arm.

        Args:
            arms: The features, (K, d). K may change from call to call.

        Returns:
            The position of the row to pull, counted from 0.
        """
        with self.__lock:
            order = feature_order(self.__labels, labels(arms))
            belief = self.__belief(arms, order, self._rng)
            # A user's policy may fail after it has drawn numbers.
            before = None if self.__built_in else self._rng.bit_generator.state
            try:
                _, arm = decide(self._policy, belief)
            except BaseException:
                if before:
                    self._rng.bit_generator.state = before
                raise
            self.__labels = order
        return arm.item()

    def explain(self, arms: ArrayLike) -> pd.DataFrame:
        """Show what ``select`` would do now, without changing any later choice.

        To fill several slots, sort by ``index``, ascending if ``policy.pulls_lowest``.

        Args:
            arms: The features, (K, d). A DataFrame keeps its row labels.

        Returns:
            A DataFrame with a row an arm, and the columns ``mean``, ``width``, ``index``
            and ``chosen``.
        """
        with self.__lock:
            order = feature_order(self.__labels, labels(arms))
            belief = self.__belief(arms, order, copy.deepcopy(self._rng))
            index, arm = decide(own_copy(self._policy), belief)
        width = np.sqrt(belief.squared_width(self._policy.alpha))
        table = {"mean": belief.mean[0], "width": width[0], "index": index[0]}
        table["chosen"] = np.arange(index.shape[1]) == arm[0]
        return pd.DataFrame(table, arms.index if isinstance(arms, pd.DataFrame) else None)

    def update(self, features: ArrayLike, reward: ArrayLike) -> None:
        """Learn from one pull, or from n of them.

        Rewards may come late and in any order, and need not follow a ``select``.

        Args:
            features: The pulled arm's features, (d,), or a row a pull, (n, d). n may be 0.
            reward: What it paid, as a number or of shape (n,).
        """
        dim = self._dim
        with self.__lock:
            order = feature_order(self.__labels, labels(features))
            rows = aligned("features", features, order)
            x = floats("features", rows, (dim,), ("n", dim), (0,), empty=True).reshape(-1, dim)
            if len(x) == 1:
                y = floats("reward", reward, (), (1,)).reshape(1)
            else:
                reward = aligned("reward", reward, row_labels(features))
                y = floats("reward", reward, (len(x),), empty=True)
            if len(x) == 0:
                return
            self.__check_lengths("features", x)
            self._ridge = self._ridge.updated(x, y)
            self._observations += len(x)
            self.__labels = order

    def save(self, path: FilePath) -> None:
        """Write the agent to one file, which is replaced whole or not at all.

        The file holds no code, and nothing that a policy of your own remembers. For that,
        pickle the agent.

        Args:
            path: Where to write. A file that is there keeps its permissions and, if the
                system allows, its owner. A read-only one is refused.
        """
        with self.__lock:
            header = {
                "policy": type(self._policy).__name__,
                "parameters": asdict(self._policy) if self.__built_in else None,
                "confidence": asdict(self._confidence),
                "dim": self._dim,
                "horizon": self._horizon,
                "ties": self._ties,
                "observations": self._observations,
                "warned": self._warned,
                "rng": self._rng.bit_generator.state,
                "columns": self.__labels,
            }
            write_agent(path, header, self._ridge.factor)

    @classmethod
    def load(
        cls, path: FilePath, policy: Policy | None = None, *, seed: int | None = None
    ) -> Agent:
        """Read a saved agent. A damaged file raises a ValueError.

        Args:
            path: A file that ``save`` wrote.
            policy: Needed for a policy of your own. It must be of the saved class, and is
                used as you give it.
            seed: A seed for fresh random numbers. By default the saved ones go on.

        Returns:
            The agent, which goes on exactly where it stopped.
        """
        header, factor = read_agent(path)
        with blame_file(path):
            name, parameters = header["policy"], header["parameters"]
        if policy is None and parameters is None:
            raise ValueError(f"{path} was saved with your own policy: pass policy={name}(...)")
        if policy is not None and type(policy).__name__ != name:
            raise ValueError(f"{path} was saved with the policy {name}, not with {policy!r}")
        with blame_file(path):
            agent = cls(
                policy or BUILT_IN[name](**parameters),
                header["dim"],
                confidence=Confidence(**header["confidence"]),
                horizon=header["horizon"],
                ties=header["ties"],
            )
            agent._ridge = OneRidge.restored(factor, agent._dim)
            agent._observations = integer("observations", header["observations"], least=0)
            agent._warned = bool(header["warned"])
            agent._rng.bit_generator.state = header["rng"]
            if (columns := header.get("columns")) is not None:
                agent.__labels = labels(pd.Series(np.zeros(agent._dim), index=columns))
        if seed is not None:
            agent._rng = _generator(seed)
        return agent

    @property
    def __built_in(self) -> bool:
        return type(self._policy) in BUILT_IN.values()

    def __belief(self, arms: ArrayLike, order: Labels, rng: np.random.Generator) -> Belief:
        x = floats("arms", aligned("arms", arms, order), ("K", self._dim))
        self.__check_lengths("arms", x)
        x, t, ridge = x[None], self._observations + 1, self._ridge
        beta = self._confidence.beta(t, self._dim)
        mean, whitened = ridge.predict(x)
        log_det = None if self.__built_in else ridge.log_det  # only a user's policy can ask for it
        return Belief(t, self._horizon, beta, x, mean, whitened, rng, self._ties, None, log_det)

    def __check_lengths(self, name: str, x: Floats) -> None:
        longest = math.sqrt(row_max(np.vecdot(x, x)))
        refuse_unscaled(name, longest, self._confidence)
        self._warned = self._warned or warn_if_long(longest, self._confidence)
