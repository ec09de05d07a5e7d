"""The book's own test problem. The paper's are in `linimed.paper`."""

import math

from linimed import Confidence, FixedArms

FIXED_GAP_CONFIDENCE = Confidence(ridge=2, noise=0.1, theta_norm=1, arm_norm=math.sqrt(2))


def fixed_gap() -> FixedArms:
    """The worst, a near-best and the best arm, with gaps 1, 0.05 and 0 in every round."""
    return FixedArms([[0.0, 1.0], [0.95, 0.95], [1.0, 0.0]], theta=[1, 0], noise=0.1)
