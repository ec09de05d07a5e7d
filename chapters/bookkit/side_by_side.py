"""Play many policies on one environment at once, several times faster than one by one.

The policies are the package's own. Only the loop around them is written again, with the trials
of all the policies along the last axis, where NumPy is quickest on small vectors. The tests hold
it to `simulate`.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np
import pandas as pd

from linimed import Belief, Confidence, Environment, Policy, interval


def play(
    policies: Sequence[Policy],
    environment: Environment,
    confidence: Confidence,
    rounds: Sequence[int],
    trials: int,
    seed: int = 0,
) -> pd.DataFrame:
    """The regret so far, with a row a trial and a column for each policy, α and listed round.

    Every policy meets the rounds that `simulate` would draw, and a tie goes to the first arm.
    A policy may read only the means and the whitened arms.
    """
    world, rng = map(np.random.default_rng, np.random.SeedSequence(seed, spawn_key=(0,)).spawn(2))
    offers = environment.rounds(trials, world)
    alphas = np.repeat([policy.alpha for policy in policies], trials)
    rows = np.arange(len(alphas))
    trial, regret, recorded = rows % trials, np.zeros(len(rows)), []
    # Neighbours that differ only in α are served by one call.
    parts, start = [], 0
    for policy, group in groupby(replace(policy, alpha=1) for policy in policies):
        parts.append((policy, slice(start, start := start + trials * len(list(group)))))

    for t in range(1, rounds[-1] + 1):
        arms, means, rewards = next(offers)
        k, dim = arms.shape[-2:]
        arms, means = np.broadcast_to(arms, (trials, k, dim)), np.broadcast_to(means, (trials, k))
        # As in the package, V⁻¹ = W W', and [W, θ] takes an arm to its whitened form and its mean.
        if t == 1:
            state = np.tile(np.eye(dim + 1, dim)[..., None], len(rows)) / np.sqrt(confidence.ridge)
        seen = np.einsum("ikn,jin->jkn", arms.T.take(trial, axis=2), state)
        # Stretching the whitened arms by α√β stretches every width by as much.
        z, mean = (seen[:-1] * (alphas * np.sqrt(confidence.beta(t, dim)))).T, seen[-1].T
        indices = np.empty((k, len(rows))).T
        for policy, part in parts:
            belief = Belief(t, rounds[-1], 1, z[part], mean[part], z[part], rng, "first")
            index = policy.index(belief)
            # The 1 keeps an index near 0 from losing the tolerance with which ties are found.
            indices[part] = 1 - index if policy.pulls_lowest else index
        arm = Belief(t, None, 1, z, mean, z, rng, "first").argmax(indices)
        regret += (means.max(axis=1, keepdims=True) - means).take(trial * k + arm)
        if t in rounds:
            recorded.append(regret.reshape(-1, trials).copy())

        pulled = seen.reshape(dim + 1, -1).take(arm * len(rows) + rows, axis=1)
        growth = 1 + np.einsum("jn,jn->n", pulled[:-1], pulled[:-1])
        error = pulled[-1] - rewards.take(trial * k + arm)
        step = np.vstack([pulled[:-1] / (growth + np.sqrt(growth)), error / growth])
        state -= step[:, None] * np.einsum("jin,jn->in", state[:-1], pulled[:-1])
    keys = [(policy.name, policy.alpha, t) for t in rounds for policy in policies]
    columns = pd.MultiIndex.from_tuples(keys, names=["policy", "alpha", "rounds"])
    return pd.DataFrame(np.vstack(recorded).T, columns=columns)


def summarise(regret: pd.DataFrame) -> pd.DataFrame:
    """The mean of each of `play`'s columns, with the ends of its 95% interval."""
    return pd.DataFrame(np.transpose(interval(regret)), regret.columns, ["mean", "low", "high"])
