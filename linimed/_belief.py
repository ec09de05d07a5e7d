"""What a policy sees in one round."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ._arguments import Floats, Ints
from ._ties import best_arms


@dataclass(frozen=True, eq=False)
class Belief:
    """What a policy knows in one round, for many trials at once. Treat it as read-only.

    In an ``Agent`` there is one trial. V is λI plus the outer products of the arms pulled.

    Attributes:
        t: The number of rewards seen so far, plus 1.
        horizon: The number of rounds in the run, or None if it is not known.
        beta: The squared confidence radius β.
        arms: The features, (trials, K, d).
        mean: The estimated means, (trials, K).
        whitened: For each arm x, a vector z with z·z′ = x·V⁻¹x′, (trials, K, d).
        rng: The seeded generator from which a policy must take all its randomness.
        ties: The tie rule, ``"random"`` or ``"first"``.
        tie_weights: The environment's tie weights, (K,), or None.
        log_det: The logarithm of det V, (trials,).
    """

    t: int
    horizon: int | None
    beta: float
    arms: Floats
    mean: Floats
    whitened: Floats
    rng: np.random.Generator
    ties: str
    tie_weights: Ints | None = None
    log_det: Floats | None = None

    def squared_width(self, alpha: float) -> Floats:
        """Each arm's squared confidence width, w = α² β x·V⁻¹x.

        Args:
            alpha: The factor α on the width.

        Returns:
            An array of shape (trials, K).
        """
        z = self.whitened  # einsum is the faster on many numbers, but slow to start
        squares = np.vecdot(z, z) if z.size < 1000 else np.einsum("nkd,nkd->nk", z, z)
        return alpha**2 * self.beta * squares

    def argmax(self, values: Floats) -> Ints:
        """Find each trial's best arm, by the tie rule.

        Values are tied if they agree to about 1e-11, relative to the best value plus the
        largest estimated mean in absolute value.

        Args:
            values: A number for each arm, (trials, K).

        Returns:
            The positions of the arms of greatest value, (trials,).
        """
        return best_arms(values, self.mean, self.ties, self.tie_weights, self.rng)
