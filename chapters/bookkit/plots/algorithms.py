"""The figures of the chapter on the algorithms."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..style import BLUE, GREY


def clearing_the_bar(indices: Mapping[float, NDArray[np.float64]], bar: float) -> None:
    """For each gap, IMED's index after 1, 2, ... pulls, against the leader's index."""
    _, ax = plt.subplots(figsize=(6, 3.2))
    ax.axhline(bar, color=GREY, ls="--", lw=1)
    for gap, index in indices.items():
        pulls = np.arange(1, len(index) + 1)
        (line,) = ax.plot(pulls, index, label=f"trails by {gap}")
        ax.plot(pulls[index > bar][:1], index[index > bar][:1], "o", color=line.get_color())
    ax.set(xlabel="pulls of the trailing arm", ylabel="IMED index")
    ax.set(xlim=(0, None), ylim=(0, 1.45 * bar))
    ax.text(ax.get_xlim()[1], 0.97 * bar, "the leader's index", ha="right", va="top", color="0.3")
    ax.legend(loc="lower right", ncols=3, handlelength=1, columnspacing=0.8)


def one_round(steps: pd.DataFrame) -> None:
    """Each arm's interval, beside the two terms of its index."""
    figure, (left, right) = plt.subplots(1, 2, figsize=(6.2, 3.2), sharey=True)
    names = list(steps.index)
    left.axvline(steps["mean"].max(), color=GREY, ls="--", lw=1, label="top estimate")
    left.errorbar(steps["mean"], names, xerr=steps["width"], fmt="ko", ecolor=BLUE, capsize=4)
    left.set(xlabel="estimated mean ± width", ylabel="arm", ylim=(len(names) - 0.4, -0.6))
    right.barh(names, steps["familiarity"], 0.55, color="0.75", label="familiarity")
    right.barh(names, steps["evidence"], 0.55, steps["familiarity"], color=BLUE, label="evidence")
    pulled = float(steps["index"].argmin())
    right.text(max(steps["index"].min(), 0), pulled, " ← pulled", va="center", weight="bold")
    right.set_xlabel("index")
    figure.legend(loc="outside upper center", ncols=3)
