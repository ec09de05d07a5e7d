"""Several policies over several values of alpha, as one table."""

from __future__ import annotations

import copy
from collections.abc import Iterable
from concurrent.futures import Executor
from contextlib import suppress
from inspect import signature

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ._arguments import Floats, instance, integer, number, one_of, same
from ._confidence import DEFAULT_CONFIDENCE, Confidence
from ._environments import Environment
from ._policy import Policy
from ._results import Run, interval
from ._simulation import run_all
from ._simulation._setup import Setup

ROW_SIZE = 100  # the memory that a row of the table takes while it is built, in numbers


def compare(
    policies: Iterable[Policy],
    environment: Environment,
    horizon: int,
    trials: int = 100,
    *,
    alphas: Iterable[float] | None = None,
    baseline: Policy | None = None,
    metric: str = "regret",
    confidence: Confidence = DEFAULT_CONFIDENCE,
    seed: int = 0,
    ties: str = "random",
    delay: int = 0,
    checkpoints: ArrayLike | None = None,
    executor: Executor | None = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Run several policies on the same trials, and put their results in one table.

    Args:
        policies: The rules to compare. Namesakes are labelled with the parameters in which
            they differ.
        environment: Where arms and rewards come from.
        horizon: The number of rounds in a trial.
        trials: The number of trials, at least 2.
        alphas: The values of α at which to run every policy. By default each keeps its own.
            A policy with its own ``__init__`` must store each argument under the same name.
        baseline: The policy to subtract, at its own α. By default it is the first row.
        metric: ``"regret"`` so far, or ``"reward"`` per round so far.
        confidence: What the learner assumes about the problem.
        seed: With the same seed and number of trials, all policies meet the same arms and noise.
        ties: ``"random"`` picks evenly among tied arms, and ``"first"`` takes the first.
        delay: How many further rounds are played before a reward is seen.
        checkpoints: The increasing rounds at which to measure, in place of the horizon.
        executor: Any ``concurrent.futures.Executor``, to share out blocks of trials. It does
            not change the result.
        progress: Whether to show a bar on standard error. By default, slow runs on a terminal do.

    Returns:
        A DataFrame with a row for each policy, α and checkpoint. Beside ``policy``, ``alpha``,
        ``metric`` and ``trials``, it has the ``mean``, with the ends ``low`` and ``high`` of
        its 95% interval, and the paired difference from the baseline, as ``diff``,
        ``diff_low`` and ``diff_high``. With checkpoints it has ``rounds`` too, and an interval
        holds for its own round, not for the whole curve.

    Example:
        >>> from linimed import LinIMED3, LinUCB, SphereArms, compare
        >>> problem = SphereArms(10, theta=[0.6, 0.8])
        >>> table = compare([LinUCB(), LinIMED3()], problem, 200, alphas=[0.2, 1])
        >>> table[["policy", "alpha", "mean", "low", "high"]].round(1)
              policy  alpha  mean   low  high
        0     LinUCB    0.2  11.6  10.2  13.1
        1     LinUCB    1.0  18.0  17.2  18.9
        2  LinIMED-3    0.2  12.7  11.3  14.0
        3  LinIMED-3    1.0  42.2  41.4  43.0
    """
    one_of("metric", metric, "regret", "reward")
    integer("trials", trials, least=2)
    if not isinstance(policies, Iterable) or not isinstance(alphas, Iterable | None):
        raise ValueError("policies and alphas must be lists, even of one item")
    entries = [instance("policy", p, Policy, "LinIMED3()") for p in policies]
    labels = [_label(policy, entries) for policy in entries]
    if alphas is not None:
        grid = [number("alpha", alpha) for alpha in alphas]
        labels = [label for label in labels for _ in grid]
        entries = [_at_alpha(policy, alpha) for policy in entries for alpha in grid]
    if not entries:
        raise ValueError("policies and alphas must not be empty")

    played = entries if baseline is None else [*entries, baseline]
    rounds = [horizon] if checkpoints is None else checkpoints
    setup = Setup(environment, horizon, trials, confidence, seed, ties, delay, rounds, trace=False)
    runs = run_all(played, setup, executor, progress, summary=setup.trials + ROW_SIZE)
    scores = [_score(run, metric) for run in runs]
    del runs  # the memory of their other arrays serves for the intervals
    reference = scores[0 if baseline is None else -1]
    rows = [
        (label, policy.alpha, metric, trials, *interval(ours), *interval(ours - theirs), t)
        for label, policy, score in zip(labels, entries, scores, strict=False)
        for t, ours, theirs in zip(setup.recorded, score.T, reference.T, strict=True)
    ]
    columns = "policy alpha metric trials mean low high diff diff_low diff_high rounds".split()
    table = pd.DataFrame(rows, columns=columns)
    return table.drop(columns="rounds") if checkpoints is None else table


def _score(run: Run, metric: str) -> Floats:
    if metric == "regret":
        return run.regret
    return np.divide(run.reward, run.rounds, out=run.reward)  # a copy could break the limit


def _label(policy: Policy, everyone: list[Policy]) -> str:
    """The policy's name, with whatever but alpha tells it from its namesakes."""
    namesakes = [vars(other) for other in everyone if other.name == policy.name]
    marks = ", ".join(
        f"{key} = {value}"
        for key, value in vars(policy).items()
        if key != "alpha" and not all(same(value, other.get(key)) for other in namesakes)
    )
    return f"{policy.name} ({marks})" if marks else policy.name


def _at_alpha(policy: Policy, alpha: float) -> Policy:
    """A copy that has been through its constructor again, which may derive values from alpha."""
    twin, kind = copy.copy(policy), type(policy)
    with suppress(AttributeError, TypeError):
        given = {key: getattr(policy, key) for key in signature(kind).parameters} | {"alpha": alpha}
        kind.__init__(twin, **given)
        if all(same(value, getattr(twin, key)) for key, value in given.items()):
            return twin
    raise ValueError(
        f"alphas needs {kind.__name__} to take alpha, and to keep each argument unchanged under "
        "its own name. Otherwise leave alphas out, and list a policy for each alpha."
    )
