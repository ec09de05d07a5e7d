"""Match the labels of data frames and Series, so that a reordered table is not misread."""

from typing import Any

import numpy as np
import pandas as pd

from ._arguments import floats, innermost, nested, real_array, warn

Labels = list[str] | None


def labels(value: object) -> Labels:
    """The labels on the last axis, as text. For a list, those of its first item that has any."""
    if isinstance(value, (np.ndarray, float)):  # the usual case, in every round
        return None
    for part in innermost(value):
        # Arrow tables have column_names, and the frames of pandas and polars have columns.
        attribute = "column_names" if hasattr(type(part), "column_names") else "columns"
        attribute = "_fields" if isinstance(part, tuple) else attribute
        names = part.index if isinstance(part, pd.Series) else getattr(part, attribute, None)
        if names is not None:
            return [str(name) for name in names]
    return None


def row_labels(value: object) -> Labels:
    return [str(name) for name in value.index] if isinstance(value, pd.DataFrame) else None


def unnamed(names: Labels) -> bool:
    """Whether there are no labels, or only the numbering that pandas gives by default."""
    return names is None or all(name == str(place) for place, name in enumerate(names))


def feature_order(known: Labels, given: Labels) -> Labels:
    """The first labels fix the order, though real names take over from mere numbering."""
    return given if given and unnamed(known) and set(given) != set(known or ()) else known


def aligned(name: str, value: Any, wanted: Labels) -> Any:
    """The value, with its last axis in the order of the wanted labels. Its shape is not checked."""
    if wanted is None or (given := labels(value)) is None:
        return value
    if nested(value):
        return [aligned(name, item, wanted) for item in value]
    if given == wanted or len(given) != len(wanted):
        return value

    numbered = unnamed(given) or unnamed(wanted)
    place = {label: i for i, label in enumerate(given)}
    if len(place) == len(given) and place.keys() == set(wanted):
        if numbered:
            warn(
                f"The labels of {name} are the expected numbers in another order, and one side "
                "has only the default numbering 0, 1, 2, ... They are matched by label. To match "
                "by position, pass .to_numpy(); to match by label, reorder with .loc[] first."
            )
        return real_array(name, value).take([place[label] for label in wanted], axis=-1)
    if not numbered:
        found, expected = next(p for p in zip(given, wanted, strict=True) if p[0] != p[1])
        warn(
            f"The labels of {name} cannot be matched ({found!r} stands where {expected!r} was "
            "expected), so they are read by position. If that is right, pass .to_numpy()."
        )
    return value


def paired(rewards: Any, arms: object) -> Any:
    """The rewards, with each round's in the order of that round's own arms."""
    rounds = [row_labels(frame) for frame in arms] if nested(arms) else []
    if not any(rounds) or (columns := labels(rewards)) is None:
        return aligned("rewards", rewards, row_labels(arms))
    table = floats("rewards", rewards, (len(rounds), "K"))
    if not nested(rewards):
        # Pieces of one long frame have row numbers, which no one set of columns can name.
        if rounds[0] and rounds[-1] and set(rounds[0]).isdisjoint(rounds[-1]):
            return table
        rewards = [pd.Series(row, columns) for row in table]
    return [aligned("rewards", *pair) for pair in zip(rewards, rounds, strict=True)]
