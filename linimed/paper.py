"""The paper's instances, protocols, tables and bounds, as the book reconstructs them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import lambertw

from ._arguments import Floats, Ints, floats, instance, integer, number
from ._comparison import compare
from ._confidence import DEFAULT_CONFIDENCE, Confidence
from ._environments import Environment, FixedArms, Rounds, noisy
from ._movielens import MergedRecommendations, MovieLens, load_movielens
from ._plot import COLOURS as COLOURS
from ._plot import MARKERS as MARKERS
from ._policies import POLICIES as POLICIES
from ._policies import LinIMED1, LinIMED2, LinIMED3, LinUCB
from ._policy import Policy
from ._ridge import MAX_DIM as _MAX_DIM
from ._simulation._setup import MAX_STORED as _MAX_STORED

HORIZON = 100
SYNTHETIC = Confidence(ridge=2.0, noise=0.1, theta_norm=1.0, arm_norm=math.sqrt(2))
MOVIELENS = Confidence(ridge=20.0, noise=0.1, theta_norm=1.0, arm_norm=math.sqrt(20))
_MAX_COPIES = 10**12  # a raffle counts the tickets of a whole block in one float64
_Factor = float | Callable[[int], float] | None


def synthetic_instance(k: int, dim: int, factor: float) -> tuple[Floats, Floats]:
    """Make one round of the instance of Tables 2-6.

    Args:
        k: The number K of arms, at least 3.
        dim: The number d of features, at least 2.
        factor: What the near-best arms pay. The best pays 1, and the worst 0.

    Returns:
        The arms, (K, d), and θ, (d,). The worst arm comes first, and the best last.
    """
    dim = integer("dim", dim, least=2, most=_MAX_STORED // 3)
    k = integer("k", k, least=3, most=_MAX_STORED // dim)
    theta = np.append(np.full(dim - 1, 1 / math.sqrt(dim - 1)), 0.0)
    worst = np.append(np.zeros(dim - 1), 1.0)
    near_best = floats("factor", factor, ()) * (theta + worst)
    return np.array([worst, near_best, theta]).repeat([1, k - 2, 1], axis=0), theta


@dataclass(frozen=True)
class _Synthetic(Environment):
    k: int
    dim: int
    factor: _Factor
    tie_weights: tuple[Ints, ...] = ()

    def rounds(self, trials: int, rng: np.random.Generator) -> Rounds:
        for t in count(1):
            given = self.factor(t) if callable(self.factor) else self.factor
            factor = 1 - 1 / t if given is None else given
            arms, theta = synthetic_instance(self.k, self.dim, factor)
            means = arms @ theta
            yield arms, means, noisy(means, SYNTHETIC.noise, trials, rng), *self.tie_weights


def synthetic_protocol(
    k: int, dim: int, ties: str = "first", *, factor: _Factor = None, merged: bool = True
) -> dict[str, Any]:
    """Set up the experiment of Tables 2-6.

    Args:
        k: The number K of arms, at least 3.
        dim: The number d of features, at least 2.
        ties: The tie rule, ``"first"`` or ``"random"``.
        factor: What the near-best arms pay, as a number or a function of the round t. The
            default, 1 - 1/t, is fitted to the tables.
        merged: Whether to save time by playing the three distinct arms in their common plane.
            Pass False for a policy of your own that depends on K or d.

    Returns:
        The keywords ``environment``, ``confidence``, ``horizon`` and ``ties``, for
        ``simulate`` or ``compare``.

    Example:
        >>> from linimed import LinIMED3, paper, simulate
        >>> protocol = paper.synthetic_protocol(k=10, dim=20)
        >>> run = simulate(LinIMED3(0.4), trials=200, **protocol)
        >>> print(run.regret[:, -1].mean().round(2))
        3.15
    """
    dim = integer("dim", dim, least=2, most=math.inf if merged else _MAX_DIM)
    k = integer("k", k, least=3, most=_MAX_COPIES if merged else _MAX_STORED // dim)
    environment, confidence = _Synthetic(k, dim, factor), SYNTHETIC
    if merged:  # the arms lie in a plane, so d acts only through beta, as a factor on R
        environment = _Synthetic(3, 2, factor, (np.array([1, k - 2, 1]),))
        confidence = replace(SYNTHETIC, noise=SYNTHETIC.noise * math.sqrt(dim / 2))
    return dict(environment=environment, confidence=confidence, horizon=HORIZON, ties=ties)


def movielens_protocol(k: int, data: MovieLens, ties: str = "random") -> dict[str, Any]:
    """Set up the experiment of Tables 7-9.

    Args:
        k: How many of the most-rated movies are on offer.
        data: What ``load_movielens`` returned.
        ties: The tie rule. Under ``"random"``, movies with the same genres are merged to save
            time. The reward keeps its law, but the regret and the arms' numbers lose their
            meaning. For those, use ``data.environment(k)``.

    Returns:
        The keywords ``environment``, ``confidence``, ``horizon`` and ``ties``, for
        ``simulate`` or ``compare``.
    """
    instance("data", data, MovieLens, "load_movielens()")
    environment = MergedRecommendations(data, k) if ties == "random" else data.environment(k)
    return dict(environment=environment, confidence=MOVIELENS, horizon=HORIZON, ties=ties)


def end_of_optimism(epsilon: float, noise: float = 0.1) -> FixedArms:
    """Make the instance on which optimism is slow.

    Args:
        epsilon: The gap ε of the second-best arm, above 0.
        noise: The standard deviation of the noise.

    Returns:
        The ``FixedArms`` (0, 1), (1 - ε, 2ε) and (1, 0), with θ = (1, 0).
    """
    epsilon = number("epsilon", epsilon, strict=True)
    return FixedArms([[0.0, 1.0], [1 - epsilon, 2 * epsilon], [1.0, 0.0]], [1, 0], noise)


def printed_cells() -> pd.DataFrame:
    """Read the 120 cells of the paper's Tables 2-9.

    Returns:
        A DataFrame with a row a cell, and the columns ``table``, ``metric``, ``K``, ``d``,
        ``method``, ``alpha`` and ``printed``.
    """
    return pd.read_csv(Path(__file__).parent / "data" / "printed_tables.csv", dtype={"d": "Int64"})


def reproduce_tables(
    tables: Iterable[int] = range(2, 10),
    trials: int = 1000,
    *,
    seed: int = 0,
    movielens: MovieLens | None = None,
    executor: Executor | None = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Compute the cells of the paper's tables, beside the printed values.

    Args:
        tables: The numbers of the tables, from 2 to 9.
        trials: The trials behind each cell, at least 2.
        seed: The random seed.
        movielens: The ratings for Tables 7-9, by default the embedded release.
        executor: Any ``concurrent.futures.Executor``, to share out blocks of trials. It does
            not change the result.
        progress: Whether to show a bar on standard error. By default, slow runs on a terminal do.

    Returns:
        The rows of ``paper.printed_cells()``, with our ``mean``, the ends ``low`` and ``high``
        of its 95% interval, and ``trials``.

    Example:
        >>> from linimed import reproduce_tables
        >>> cells = reproduce_tables([2], trials=200)
        >>> cells[["method", "alpha", "printed", "mean"]].tail(3).round(2)
               method  alpha  printed  mean
        12  LinIMED-3    0.3     3.19  3.33
        13  LinIMED-3    0.4     3.01  3.15
        14  LinIMED-3    0.5     3.28  3.14
    """
    cells = printed_cells()
    numbers = list(dict.fromkeys(tables)) if isinstance(tables, Iterable) else []
    if not numbers or not set(numbers) <= set(cells.table):
        raise ValueError(f"tables must be a list of numbers from 2 to 9, got {tables!r}")
    if movielens is not None and not isinstance(movielens, MovieLens):
        raise ValueError(f"movielens must come from load_movielens, got {movielens!r}")

    plans, done = [], []  # all plans come first, so that unsuitable data is refused before any run
    for table in (cells[cells.table == n].reset_index(drop=True) for n in numbers):
        if table.metric[0] == "regret":
            plans.append((table, synthetic_protocol(table.K[0], table.d[0])))
        else:
            movielens = movielens or load_movielens()
            plans.append((table, movielens_protocol(table.K[0], movielens) | {"metric": "reward"}))
    for table, protocol in plans:
        policies = [POLICIES[m](a) for m, a in zip(table.method, table.alpha, strict=True)]
        protocol |= dict(trials=trials, seed=seed, executor=executor, progress=progress)
        done.append(table.join(compare(policies, **protocol)[["mean", "low", "high", "trials"]]))
    return pd.concat(done, ignore_index=True)


def regret_bound(
    policy: Policy, horizon: int, dim: int, *, confidence: Confidence = DEFAULT_CONFIDENCE
) -> float:
    """An upper bound on the expected regret of LinIMED-1, -2, -3 or LinUCB.

    It holds if ``confidence`` is true of the problem, every gap is at most 1,
    rewards come without delay and, for LinIMED-1, no mean is negative. Away
    from α = 1 the proofs also assume that no arm is the zero vector. The book
    proves it in its first proof, its short proof and its chapter on every α.

    Args:
        policy: A ``LinIMED1`` or ``LinIMED2`` with any α, or a ``LinIMED3`` or
            ``LinUCB`` with α ≥ 1. The bound grows steeply as α falls below
            0.45, and is of practical size only from about 0.3 up.
        horizon: The number of rounds T, at least 2.
        dim: The number of features d, at least 2.
        confidence: The λ, R, S and L that the policy is run with.

    Returns:
        The bound on the total regret of ``horizon`` rounds. It may exceed the
        horizon, which is itself a bound. It is ``inf`` at an α so small that
        a float cannot hold the terms.

    Raises:
        ValueError: If no bound is proved for the policy. At any α < 1 there
            is a noise-free problem on which LinUCB and LinIMED-3 have linear
            regret.

    Example:
        >>> from linimed import Confidence, LinIMED2, regret_bound
        >>> quiet = Confidence(noise=0.1)
        >>> for alpha in (1, 0.5, 0.3, 0.01):
        ...     bound = regret_bound(LinIMED2(alpha), 10**6, 2, confidence=quiet)
        ...     print(f"{alpha}: {bound:,.0f}")
        1: 46,519
        0.5: 32,881
        0.3: 120,865
        0.01: inf
    """
    horizon, dim = integer("horizon", horizon, least=2), integer("dim", dim, least=2)
    instance("confidence", confidence, Confidence, "Confidence()")
    if type(policy) not in (LinIMED1, LinIMED2, LinIMED3, LinUCB):
        raise ValueError(f"policy must be a LinIMED1, LinIMED2, LinIMED3 or LinUCB, got {policy!r}")
    alpha = policy.alpha
    if alpha < 1 and isinstance(policy, LinIMED3 | LinUCB):
        raise ValueError(
            f"alpha must be at least 1 for {policy.name}, got {alpha}: below 1 its regret can "
            "grow linearly on a noise-free problem. LinIMED1 and LinIMED2 take any alpha."
        )

    growth = horizon * confidence.arm_norm**2 / confidence.ridge
    log_term = math.log1p(growth) + 2 * math.log(horizon)  # beta_T, one step past round T's
    prior_radius = math.sqrt(confidence.ridge) * confidence.theta_norm
    beta = (confidence.noise * math.sqrt(dim * log_term) + prior_radius) ** 2
    potential = dim * math.log1p(growth / dim)
    failures = math.pi**2 / 6  # the cost of the rounds in which the confidence set misses
    if isinstance(policy, LinIMED2):
        widths = 1 + alpha**2 * (beta + 1) * potential
        multiple = 1 + _narrowing_price(alpha) + alpha * math.sqrt(math.log(widths))
        return multiple * math.sqrt(horizon * widths) / alpha + failures
    # For the others, a pulled arm's gap is at most so many of its full widths.
    if isinstance(policy, LinIMED1):
        z = 2 * math.log(1 + math.sqrt(1 + growth))
        # The short proof, for α = 1 alone, bounds the leader's shortfall a little more tightly.
        shortfall = math.exp(-z / 2) if alpha == 1 else _narrowing_price(alpha)
        multiple = 1 + alpha * math.sqrt(z) + shortfall
    elif isinstance(policy, LinIMED3):
        multiple = 1 + alpha + alpha * math.sqrt(lambertw(policy.c).real)
    else:
        multiple = 1 + alpha
    # A product overflows to inf, where a power would raise.
    return math.sqrt(horizon * (multiple * multiple * beta + 1) * potential) + failures


def _narrowing_price(alpha: float) -> float:
    """The book's K: the maximum of r exp((1 - r)² / (2α²)) over 0 < r ≤ 1."""
    if alpha >= 0.5:
        return 1.0
    peak = 2 * alpha**2 / (1 + math.sqrt(1 - 4 * alpha**2))  # the lesser root of r (1 - r) = α²
    with np.errstate(over="ignore"):
        return max(1.0, peak * float(np.exp((1 - peak) ** 2 / (2 * alpha**2))))
