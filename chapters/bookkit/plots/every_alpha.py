"""The figures of the chapter on every α."""

from collections.abc import Callable, Mapping

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import ArrayLike

from ..style import BLUE, COLOURS, GREY, MARKERS


def single_runs(regrets: Mapping[str, ArrayLike]) -> None:
    """Each policy's regret in one run. The markers alternate, as two curves may coincide."""
    _, ax = plt.subplots(figsize=(6, 3.2))
    for number, (name, regret) in enumerate(regrets.items()):
        rounds, every = np.arange(1, np.size(regret) + 1), np.size(regret) // 5
        marked = (every * (number + 1) // 2, every)
        ax.plot(
            rounds, regret, color=COLOURS[name], marker=MARKERS[name], markevery=marked, label=name
        )
    ax.set(xlabel="round", ylabel="regret", xlim=(0, None), ylim=(0, None))
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.legend(loc="upper left")


def price(constant: Callable[[ArrayLike], ArrayLike], corner: float) -> None:
    """K against α, with the corner at which it leaves 1."""
    alphas = np.linspace(0.2, 1, 400)
    _, ax = plt.subplots(figsize=(6, 2.8))
    ax.semilogy(alphas, constant(alphas), color=BLUE)
    ax.axvline(corner, color=GREY, ls="--")
    ax.text(corner + 0.015, 2, f"$K = 1$ from {corner:.4f} up")
    ax.set(xlabel=r"$\alpha$", ylabel="$K$", xlim=(0.18, 1))
    ax.yaxis.set_major_formatter("{x:,.0f}")
