"""Rounds of the real policies, with a column for each quantity of the proofs."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np
import pandas as pd
import sympy as sp
from numpy.typing import NDArray

import linimed
from linimed import Belief, Confidence, Environment, LinIMED3, LinUCB, Policy, Run, simulate

from .floats import column
from .kernel import terms
from .theory import symbols as sym

Floats = NDArray[np.float64]
CONFIDENCE = Confidence(noise=0.1)  # lambda = S = L = 1
#: A policy of which each flag is true.
POLICIES: dict[sp.Basic, Callable[[], Policy]] = {
    sym.LINIMED_1: linimed.LinIMED1,
    sym.LINIMED_2: linimed.LinIMED2,
    sym.LINIMED_3: LinIMED3,
    sym.LINUCB: LinUCB,
    sym.SCALED_1: partial(linimed.LinIMED1, 0.3),
    sym.SCALED_2: partial(linimed.LinIMED2, 0.3),
    sym.SCALED_3: partial(LinIMED3, 0.3),
    sym.SCALED_UCB: partial(LinUCB, 0.3),
}


@dataclass(frozen=True)
class _States:
    """What a policy saw and did in many rounds. The first axis of each array is the round."""

    t: NDArray[np.intp]
    beta: Floats
    gram: Floats
    theta: Floats
    estimate: Floats
    arms: Floats
    w: Floats  # as the policy used them, so with the factor alpha**2
    value: Floats  # that in which the estimated gaps are measured
    index: Floats
    arm: NDArray[np.intp]


def _vectors(rng: np.random.Generator, shortest: float, *shape: int) -> Floats:
    """Random directions, with lengths log-uniform between ``shortest`` and 1."""
    x = rng.standard_normal(shape)
    return x / np.linalg.norm(x, axis=-1, keepdims=True) * shortest ** rng.random((*shape[:-1], 1))


@dataclass
class _Mixed(Environment):
    """Three fresh arms a round. Short arms reach the cap on the leader's index."""

    theta: Floats
    signed: bool = True

    def rounds(
        self, trials: int, rng: np.random.Generator
    ) -> Iterator[tuple[Floats, Floats, Floats]]:
        while True:
            arms = _vectors(rng, 0.02, trials, 3, len(self.theta))
            arms = arms if self.signed else abs(arms)
            means = arms @ self.theta
            yield arms, means, means + CONFIDENCE.noise * rng.standard_normal((trials, 1))


def _leader(value: Floats, states: _States) -> NDArray[np.intp]:
    """Of arms that tie for the lead, the one whose index was capped, or else the widest."""
    capped = states.index < -np.log(states.w) - 1e-9
    rank = np.where(capped, np.inf, states.w)
    return np.where(value == value.max(axis=1, keepdims=True), rank, -1).argmax(axis=1)


def _table(policy: Policy, horizon: int, confidence: Confidence, states: _States) -> pd.DataFrame:
    def size(x: Floats) -> Floats:
        return np.sqrt(np.vecdot(x, np.matvec(states.gram, x)))

    true, mean = (np.matvec(states.arms, x) for x in (states.theta, states.estimate))
    value = states.value
    rows = np.arange(len(value))
    pulled, best = (rows, states.arm), (rows, true.argmax(axis=1))
    top = rows, _leader(value, states)
    x = states.arms[pulled]
    columns = {
        terms.T: horizon,
        terms.d: x.shape[1],
        sym.L: confidence.arm_norm,
        sym.S: confidence.theta_norm,
        sym.R: confidence.noise,
        sym.lam: confidence.ridge,
        sym.alpha: policy.alpha,
        sym.C: policy.c if isinstance(policy, LinIMED3) else 1.0,
        sym.theta_norm: np.linalg.norm(states.theta, axis=1),
        terms.t: states.t,
        sym.beta: states.beta,
        sym.u: np.vecdot(x, np.linalg.solve(states.gram, x[..., None])[..., 0]),
        sym.gap: true[best] - true[pulled],
        sym.est_gap: value[top] - value[pulled],
        sym.largest_gap: value[top] - value.min(axis=1),
        sym.mean_best: true[best],
        sym.leader_pulled: top[1] == states.arm,
        sym.arm_norm: np.linalg.norm(x, axis=1),
        sym.best_norm: np.linalg.norm(states.arms[best], axis=1),
        sym.error: size(states.estimate - states.theta),
        sym.estimate_size: size(states.estimate),
        sym.theta_size: size(states.theta),
        sym.top_eigenvalue: np.linalg.eigvalsh(states.gram)[:, -1],
        # The sample is judged a round at a time, so each round answers for these two.
        sym.ASSUMPTION_1: np.ptp(true, axis=1) <= 1,
        sym.NO_NEGATIVE_MEAN: true.min(axis=1) >= 0,
    }
    for names, array in [
        ((sym.est, sym.est_best, sym.est_top), mean),
        ((sym.w, sym.w_best, sym.w_top), states.w / policy.alpha**2),
        ((sym.I_pulled, sym.I_best, sym.I_top), states.index),
    ]:
        columns |= dict(zip(names, (array[pulled], array[best], array[top]), strict=True))
    for flag, make in POLICIES.items():
        example = make()  # if its alpha is 1, the flag asks for that too
        columns[flag] = type(policy) is type(example) and (policy.alpha == 1 or example.alpha != 1)
    return pd.DataFrame({column(term): values for term, values in columns.items()})


def rounds_of(run: Run, policy: Policy, theta: Floats, confidence: Confidence) -> pd.DataFrame:
    """A row for each round of a traced run. The column ``run`` numbers the trials."""
    if run.trace is None:
        raise ValueError("the run must be made with trace=True")
    trace, (trials, horizon) = run.trace, run.arm.shape
    x = np.take_along_axis(trace.arms, run.arm[..., None, None], axis=2)[:, :, 0]
    outer = x[..., None] * x[..., None, :]
    arrays = {
        "t": np.tile(run.rounds, (trials, 1)),
        "beta": trace.beta,
        "gram": confidence.ridge * np.eye(len(theta)) + outer.cumsum(axis=1) - outer,
        "theta": np.broadcast_to(theta, trace.estimate.shape),
        "estimate": trace.estimate,
        "arms": trace.arms,
        "w": trace.width**2,
        "value": -trace.gap,
        "index": trace.index,
        "arm": run.arm,
    }
    states = _States(**{name: np.concatenate(array) for name, array in arrays.items()})
    table = _table(policy, horizon, confidence, states)
    return table.assign(run=np.arange(trials).repeat(horizon))


def played(policy: Policy, horizon: int, dim: int, trials: int, signed: bool) -> pd.DataFrame:
    """The rounds of seeded runs. Unless the arms are ``signed``, no mean is negative."""
    arms = _Mixed(np.full(dim, 0.99 / np.sqrt(dim)), signed)
    run = simulate(policy, arms, horizon, trials, confidence=CONFIDENCE, trace=True)
    return rounds_of(run, policy, arms.theta, CONFIDENCE)


def _runs(policy: Policy) -> pd.DataFrame:
    tables = [played(policy, T, d, 10_000 // T, signed=True) for T in (20, 500) for d in (2, 5)]
    table = pd.concat(tables, ignore_index=True)
    return table.assign(run=(table[column(terms.t)] == 1).cumsum())


def _random_states(policy: Policy, horizon: int, k: int, size: int = 20_000) -> pd.DataFrame:
    """Any V that the horizon allows. Most estimates lie on the very edge of the ellipsoid."""
    rng = np.random.default_rng([horizon, k])
    confidence = replace(CONFIDENCE, noise=0.1 if k == 2 else 0.01)
    beta = confidence.beta(horizon, 2)
    # V is diagonal without loss, as every vector below has a uniform direction.
    root_v = np.sqrt(horizon ** rng.random((size, 2)))
    theta, arms = _vectors(rng, 0.3, size, 2), _vectors(rng, 0.02, size, k, 2)
    reach = np.where(rng.random((size, 1)) < 0.9, 0.999999, 3 * rng.random((size, 1)))
    estimate = theta + reach * np.sqrt(beta) * _vectors(rng, 1, size, 2) / root_v
    mean, whitened = np.matvec(arms, estimate), arms / root_v[:, None]
    belief = Belief(horizon, horizon, beta, arms, mean, whitened, rng, "random")
    index = policy.index(belief)
    states = _States(
        t=np.full(size, horizon),
        beta=np.full(size, beta),
        gram=root_v[..., None] ** 2 * np.eye(2),
        theta=theta,
        estimate=estimate,
        arms=arms,
        w=belief.squared_width(policy.alpha),
        value=policy.traced_values(belief),
        index=index,
        arm=index.argmin(axis=1) if policy.pulls_lowest else index.argmax(axis=1),
    )
    return _table(policy, horizon, confidence, states)


@cache
def sample_rounds(policy: Policy) -> dict[str, pd.DataFrame]:
    """Seeded rounds of a policy: from whole runs, and from states that runs seldom reach."""
    states = [_random_states(policy, T, k) for T in (3, 20, 55, 1000, 10**6) for k in (2, 4)]
    return {"runs": _runs(policy), "random states": pd.concat(states, ignore_index=True)}
