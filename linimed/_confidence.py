"""The confidence radius, and the limits that it puts on features."""

import math
from dataclasses import dataclass

from ._arguments import number, warn

# Rounding errors grow like |x| / sqrt(ridge). At this ratio about six digits remain.
MAX_SCALE = 1e10


@dataclass(frozen=True)
class Confidence:
    """What the learner assumes about the problem. It sets the confidence widths.

    Args:
        ridge: The ridge penalty λ, above 0.
        noise: The noise's sub-Gaussian scale R. That is the standard deviation of Gaussian
            noise, or 0.5 for rewards between 0 and 1.
        theta_norm: A bound S on the length of the true parameter θ.
        arm_norm: A bound L on the length of every feature vector. A longer one gets a warning.
    """

    ridge: float = 1.0
    noise: float = 1.0
    theta_norm: float = 1.0
    arm_norm: float = 1.0

    def __post_init__(self) -> None:
        for name in ("ridge", "noise", "theta_norm", "arm_norm"):
            value = number(name, getattr(self, name), strict=name != "noise")
            object.__setattr__(self, name, value)

    def beta(self, t: int, dim: int) -> float:
        """Compute the squared radius that is used in a round.

        Args:
            t: The round, counted from 1.
            dim: The number d of features.

        Returns:
            The paper's β after t - 1 rewards, at the failure probability 1/t².
        """
        if t < 1 or dim < 1:
            raise ValueError(f"t and dim must be at least 1, got {t} and {dim}")
        log_term = math.log1p((t - 1) * self.arm_norm**2 / self.ridge) + 2 * math.log(t)
        radius = self.noise * math.sqrt(dim * log_term) + math.sqrt(self.ridge) * self.theta_norm
        return radius * radius


DEFAULT_CONFIDENCE = Confidence()


def refuse_unscaled(name: str, length: float, confidence: Confidence) -> None:
    if length > MAX_SCALE * math.sqrt(confidence.ridge):
        raise ValueError(
            f"{name} hold a vector of length {length:.3g}, over {MAX_SCALE:.0e} times "
            "sqrt(ridge), which float64 cannot fit accurately. Rescale them, or raise ridge."
        )


def warn_if_long(length: float, confidence: Confidence) -> bool:
    """Warn if a feature vector breaks the assumed bound, and say whether it did."""
    if length <= confidence.arm_norm * (1 + 1e-6):  # the slack admits float32 unit vectors
        return False
    warn(
        f"A feature vector has length {length:.4g}, but arm_norm is {confidence.arm_norm:.4g}, so "
        "the confidence widths may be too small. Rescale the features, or pass "
        "Confidence(arm_norm=...) with the greatest length that they can have."
    )
    return True
