"""What the proofs speak of, in ``symbols``, and what they take on trust, in ``model``."""
