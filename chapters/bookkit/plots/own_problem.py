"""What readers' copies of the chapter on one's own problem import."""

from .practice import logarithmic

__all__ = ["logarithmic"]
