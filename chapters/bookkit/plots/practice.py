"""Figures for the chapters on practice. A table of curves has the columns mean, low and high."""

from typing import Any

import pandas as pd
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullFormatter

from ..style import COLOURS, GREY, MARKERS


def logarithmic(ax: Axes, steps: tuple[int, ...] = (1, 2, 5)) -> None:
    """Logarithmic axes with plain numbers, whatever their range."""
    ax.set(xscale="log", yscale="log")
    for axis, subs in ((ax.xaxis, (1, 3)), (ax.yaxis, steps)):
        axis.set_major_locator(LogLocator(subs=subs))
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter(NullFormatter())


def _curves(ax: Axes, table: pd.DataFrame, x: str, **look: Any) -> None:
    for policy, rows in table.reset_index().groupby("policy", sort=False):
        colour, marker = COLOURS[str(policy)], MARKERS[str(policy)]
        ax.plot(rows[x], rows["mean"], color=colour, marker=marker, ms=4.5, label=policy, **look)
        if "low" in rows:
            ax.fill_between(rows[x], rows.low, rows.high, color=colour, alpha=0.15, linewidth=0)
    ax.grid(color="0.92")


def _legend(ax: Axes) -> None:
    ax.figure.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=3)


def cliffs(table: pd.DataFrame) -> None:
    """Regret against α."""
    _, ax = pyplot.subplots()
    _curves(ax, table, "alpha")
    logarithmic(ax)
    ax.set(xlabel="width factor α", ylabel="mean regret")
    _legend(ax)


def long_runs(record: pd.DataFrame, problems: list[str]) -> None:
    """Regret against rounds, with a panel for each problem."""
    figure, axes = pyplot.subplots(1, len(problems), figsize=(6.4, 3.4), sharey=True)
    for ax, problem in zip(axes, problems, strict=True):
        _curves(ax, record.loc[[problem]], "rounds", markevery=5)
        logarithmic(ax, (1, 3))
        ax.set(title=problem, xticks=[1e3, 1e4, 1e5, 1e6])
        ax.set_xticklabels([f"$10^{power}$" for power in range(3, 7)])
    axes[0].set_ylabel("mean regret")
    figure.supxlabel("rounds", fontsize="medium")
    _legend(axes[0])


def scores(columns: dict[str, dict[str, pd.DataFrame]], default: float) -> None:
    """Curves in α: a column for each set of families, and a row for each named measure.

    The last measure is a percentage, and the others are ratios.
    """
    figure, grid = pyplot.subplots(3, len(columns), figsize=(6.4, 7), sharex=True, sharey="row")
    for axes, (title, measures) in zip(grid.T, columns.items(), strict=True):
        axes[0].set_title(title)
        for ax, first, (label, table) in zip(axes, grid.T[0], measures.items(), strict=True):
            ax.axvline(default, color=GREY, linestyle=":")
            _curves(ax, table, "alpha")
            logarithmic(ax, (1, 2, 5) if ax is axes[0] else (1,))
            first.set_ylabel(label)
        axes[-1].set_yscale("linear")
        axes[-1].xaxis.set_major_formatter("{x:g}")
    figure.supxlabel("width factor α", fontsize="medium")
    _legend(grid[0, 0])
