"""The figures of the proofs for LinIMED-2, whose leader has a capped index."""

from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np

from ..style import BLUE, COLOURS, GREY


def leader_index(horizon: int) -> None:
    """The leader's index against its squared width, with and without the cap."""
    widths = np.geomspace(1e-7, 1, 200)
    plain = -np.log(widths)
    _, ax = plt.subplots(figsize=(6, 2.8))
    ax.semilogx(widths, plain, "--", color=COLOURS["LinIMED-1"], label="LinIMED-1")
    capped = np.minimum(plain, np.log(horizon))
    ax.semilogx(widths, capped, color=COLOURS["LinIMED-2"], label="LinIMED-2")
    ax.text(widths[0], np.log(horizon) - 0.6, r"the cap $\log T$", va="top")
    ax.set(xlabel=r"the leader's squared width $w_{\mathrm{top}}$", ylabel="its index")
    ax.legend()


def capped_gaps(horizon: int) -> None:
    """The ceiling on an underrated best arm's index against the gap, with the cap."""
    cap = np.log(horizon)
    gaps, edge = np.linspace(0.002, 0.5, 500), np.sqrt(cap / horizon)
    _, ax = plt.subplots(figsize=(6, 3))
    ax.plot(gaps, -np.log(gaps**2 / cap), color=BLUE)
    ax.axhline(cap, color=COLOURS["LinIMED-2"])
    ax.axvspan(0, edge, color="0.88")
    ax.text(0.49, cap + 0.4, r"a capped leader's index, $\log T$", ha="right", va="bottom")
    ax.text(0.49, 1.8, r"the best arm's ceiling, $-\log\delta^2$", ha="right")
    ax.set(xlabel=r"gap $\Delta$", ylabel="index", xlim=(0, 0.5), ylim=(0, 14))


def cutoffs(bound: Callable[[float], float], chosen: float, horizon: float) -> None:
    """A bound on the regret against its cut-off, with one marked. For readers' notebooks."""
    grid = np.geomspace(0.005, 1, 200)
    colour = COLOURS["LinIMED-2"]
    _, ax = plt.subplots(figsize=(6, 3))
    ax.loglog(grid, [bound(cutoff) for cutoff in grid], color=colour, label="the bound")
    ax.plot(chosen, bound(chosen), "o", color="k", label="equation (21)")
    ax.axhline(horizon, ls="--", color=GREY, label="the trivial bound $T$")
    ax.set(xlabel=r"cut-off $\Gamma$", ylabel="regret")
    ax.legend()
