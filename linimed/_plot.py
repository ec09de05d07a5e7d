"""The plot of a comparison, and each policy's colour and marker."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import pandas as pd

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.lines import Line2D

Look = tuple[str, str]  # a colour and a marker

# From the Okabe-Ito palette, which colour-blind readers can tell apart.
COLOURS = {
    "LinUCB": "#0072B2",
    "LinTS": "#CC79A7",
    "LinIMED-1": "#E69F00",
    "LinIMED-2": "#009E73",
    "LinIMED-3": "#D55E00",
}
MARKERS = dict(zip(COLOURS, "osv^D", strict=True))
OTHER_COLOURS = ("#000000", "#56B4E9", "#888888", "#882255", "#999933", "#332288", "#8C510A")
OTHER_MARKERS = "PX*<>"
# Seven and five have no common factor, so all 35 pairs differ.
SPARE_LOOKS = list(zip(OTHER_COLOURS * 5, OTHER_MARKERS * 7, strict=True))
DASHES = ("-", "--", ":", "-.")


def plot_comparison(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Plot a table from ``compare``: each mean, with its 95% interval as a band.

    A table with several checkpoints is drawn against rounds, with a curve for each policy and
    alpha. Any other is drawn against alpha. Up to 35 curves on one axes each get a colour and
    marker of their own, and the legend stands to the right of them.

    Args:
        table: What ``compare`` returned, or some of its rows.
        ax: The Matplotlib axes to draw on. Its curves and the entries of its legend stay.
            Its figure is widened if the legend would leave the curves under two inches.
            By default a new figure is made.

    Returns:
        The axes. Save the plot with ``axes.figure.savefig("regret.png")``.

    Example:
        >>> from linimed import LinIMED3, LinUCB, SphereArms
        >>> from linimed import compare, plot_comparison
        >>> problem = SphereArms(10, theta=[0.6, 0.8])
        >>> table = compare([LinUCB(), LinIMED3()], problem, 100,
        ...                 checkpoints=range(10, 101, 10))
        >>> plot_comparison(table).get_xlabel()
        'rounds'
    """
    from matplotlib import pyplot

    needed = ["policy", "alpha", "metric", "mean", "low", "high"]
    if not isinstance(table, pd.DataFrame) or table.empty or not set(needed) <= set(table.columns):
        raise ValueError(f"table must come from compare, with rows and the columns {needed}")
    axes = ax or pyplot.subplots(layout="constrained")[1]
    x = "rounds" if "rounds" in table and table.rounds.nunique() > 1 else "alpha"
    band = min(0.2, table[x].nunique() / len(table))  # fainter, the more curves there are
    lines = []
    for policy, group in table.groupby("policy", sort=False):
        name = str(policy).replace("$", r"\$")  # a user's name is text, not mathematics
        first = (COLOURS[name], MARKERS[name]) if name in COLOURS else _unused(SPARE_LOOKS, axes)
        # Further curves of one policy keep its colour for as long as the markers last.
        looks = [first, *((first[0], marker) for marker in OTHER_MARKERS), *SPARE_LOOKS]
        curves = [rows for _, rows in group.groupby("alpha")] if x == "rounds" else [group]
        for curve in curves:
            label = f"{name}, α = {curve.alpha.iloc[0]:g}" if len(curves) > 1 else name
            look = _unused(looks, axes)
            dashes = DASHES[looks.index(look) % len(DASHES)]
            lines.append(_draw(axes, curve.sort_values(x), x, label, look, dashes, band))
    axes.set_xlabel("rounds" if x == "rounds" else "width factor α")
    axes.set_ylabel("regret" if table.metric.iloc[0] == "regret" else "reward per round")
    _extend_legend(axes, lines, own_figure=ax is None)
    return axes


def _unused(looks: list[Look], ax: Axes) -> Look:
    """The first of the looks that no curve on the axes has yet."""
    taken = [(str(line.get_color()), str(line.get_marker())) for line in ax.lines]
    return min(looks, key=taken.count)


def _draw(
    ax: Axes, rows: pd.DataFrame, x: str, label: str, look: Look, dashes: str, band: float
) -> Line2D:
    colour, marker = look
    every = max(len(rows) // 10, 1)  # about ten markers a curve
    style: Any = dict(color=colour, ls=dashes, marker=marker, ms=5, markevery=every)
    (line,) = ax.plot(rows[x], rows["mean"], label=label, **style)
    if len(rows) > 1:
        ax.fill_between(rows[x], rows.low, rows.high, color=colour, alpha=band, lw=0)
    else:
        ax.vlines(rows[x], rows.low, rows.high, color=colour)
    return line


def _extend_legend(ax: Axes, lines: list[Line2D], own_figure: bool) -> None:
    """Add the lines to the legend, and make room for it on the right of the axes."""
    entries: list[Any] = [(line, line.get_label()) for line in lines]
    if old := ax.get_legend():
        entries[:0] = zip(old.legend_handles, (text.get_text() for text in old.texts), strict=True)
    figure: Any = ax.get_figure(root=True)
    rows = max(int(5 * ax.bbox.height / figure.dpi), 5)  # five entries fit an inch
    legend = ax.legend(
        *zip(*entries, strict=True),
        title="mean, 95% interval",
        title_fontsize="small",
        fontsize="small",
        loc="upper left",
        bbox_to_anchor=(1, 1),
        ncols=math.ceil(len(entries) / rows),
    )
    width, page = legend.get_window_extent().width, ax.figure.bbox  # in pixels
    if own_figure:
        figure.set_figwidth(figure.get_figwidth() * max(1, 0.7 + width / page.width))
    elif cell := ax.get_subplotspec():
        # tight_layout works from the grid, so the grid is moved and not this one axes.
        grid, panels = figure.subplotpars, cell.get_gridspec().ncols / len(cell.colspan)
        gap = width + 0.8 * figure.dpi  # for the legend, and the next panel's labels
        panel = (1 - grid.left) * page.width / panels
        curves = max(panel - gap, 2 * figure.dpi)
        figure.set_figwidth(figure.get_figwidth() * max(1, (2 * figure.dpi + gap) / panel))
        if figure.get_layout_engine() is None:
            right, wspace = min(grid.right, 1 - gap / page.width), max(grid.wspace, gap / curves)
            figure.subplots_adjust(right=right, wspace=wspace)
