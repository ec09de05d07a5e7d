"""The long run's problems. `python -m bookkit.long_run`, in chapters/, rewrites its record."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from linimed import Confidence, Environment, LinIMED1, LinIMED3, LinUCB

from .side_by_side import play, summarise

RECORD = Path(__file__).parents[1] / "long-run-million.csv"
TRIALS = 16
ROUNDS = np.outer([1, 10, 100], [1000, 1600, 2500, 4000, 6300]).ravel().tolist() + [1_000_000]
POLICIES = [LinUCB(1), LinUCB(0.5), LinUCB(0.25), LinIMED1(1), LinIMED3(1), LinIMED3(0.25)]
# The near-best arm and θ. The other two arms are always (0, 1) and (1, 0).
PROBLEMS = {f"ε = {e}": ([1 - e, 2 * e], [1.0, 0]) for e in (0.02, 0.01, 0.005, 0.002, 0.001)}
PROBLEMS |= {"steep": ([0.98, 0.08], [1, 0]), "mirror": ([0.98, 0.04], [0.8, 0.6])}


class EveryProblem(Environment):
    """Each problem in TRIALS rows. The i-th trial of every problem meets the same noise."""

    def rounds(self, trials: int, rng: np.random.Generator) -> Iterator[tuple[np.ndarray, ...]]:
        arms = np.array([[[0, 1], near, [1, 0]] for near, _ in PROBLEMS.values()]).repeat(TRIALS, 0)
        means = np.matvec(arms, np.repeat([theta for _, theta in PROBLEMS.values()], TRIALS, 0))
        trial = np.arange(trials) % TRIALS
        while True:
            yield arms, means, means + rng.normal(0, 0.1, (TRIALS, 1))[trial]


def run(horizon: int) -> pd.DataFrame:
    """Mean regret and its 95% interval, by problem, policy, α and round."""
    rounds = [t for t in ROUNDS if t <= horizon]
    regret = play(POLICIES, EveryProblem(), Confidence(noise=0.1), rounds, TRIALS * len(PROBLEMS))
    tables = [summarise(trials) for _, trials in regret.groupby(regret.index // TRIALS)]
    return pd.concat(tables, keys=list(PROBLEMS), names=["problem"])


if __name__ == "__main__":
    run(ROUNDS[-1]).to_csv(RECORD, float_format="%.2f")
