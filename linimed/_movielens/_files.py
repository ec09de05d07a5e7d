"""Read the ratings and genres of any MovieLens release from a zip, a folder or a file."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import compress, islice
from pathlib import Path

import numpy as np
import pandas as pd

from .._arguments import warn

File = Path | zipfile.Path
LAYOUTS = {"ratings.csv": "movies.csv", "ratings.dat": "movies.dat", "u.data": "u.item"}
MAX_BYTES = 2**31  # the ratings of the 32M release take less than half of this
ZERO_BYTES = "it holds zero bytes, so it is damaged, or was not saved as UTF-8"
NO_GENRE = "(no genres listed)"
GENRES_100K = (
    "unknown Action Adventure Animation Children's Comedy Crime Documentary Drama Fantasy "
    "Film-Noir Horror Musical Mystery Romance Sci-Fi Thriller War Western"
).split()


def read_release(path: Path) -> tuple[pd.DataFrame, dict[int, list[str]]]:
    """The ratings (user, movie, stars), and each movie's genres."""
    if not path.exists():
        raise FileNotFoundError(f"there is no MovieLens zip or folder at {path}")
    if path.is_dir():
        inside = [file for pattern in ("*", "*/*", "*/*/*") for file in path.glob(pattern)]
        return _read_pair(path, {file: file.stat().st_size for file in inside if file.is_file()})
    if movies := LAYOUTS.get(path.name.lower()):
        pair = [path, *(file for file in path.parent.iterdir() if file.name.lower() == movies)]
        return _read_pair(path.parent, {file: file.stat().st_size for file in pair})
    if not zipfile.is_zipfile(path):
        raise ValueError(f"{path} is not a whole zip file, a folder or one of {', '.join(LAYOUTS)}")
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            return _read_pair(
                path, {zipfile.Path(archive, m.filename): m.file_size for m in members}
            )
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise ValueError(f"cannot unpack {path}: {error}") from None


def _read_pair(path: Path, sizes: dict[File, int]) -> tuple[pd.DataFrame, dict[int, list[str]]]:
    found = [file for file in sizes if file.name.lower() in LAYOUTS]
    if len(found) != 1:
        names = ", ".join(sorted(map(str, found))) or "none"
        raise ValueError(f"{path} must hold exactly one of {', '.join(LAYOUTS)}; it holds {names}")
    ratings, wanted = found[0], LAYOUTS[found[0].name.lower()]
    beside = [f for f in sizes if f.name.lower() == wanted and str(f.parent) == str(ratings.parent)]
    if not beside:
        raise ValueError(f"{path} has {ratings.name}, but no {wanted} beside it")
    for file in (ratings, beside[0]):
        if sizes[file] > MAX_BYTES:
            raise ValueError(f"{file} has {sizes[file]:,} bytes, and the limit is {MAX_BYTES:,}")
    return _read_ratings(ratings), _read_genres(beside[0])


@contextmanager
def _text(file: File) -> Iterator[io.TextIOWrapper]:
    # Latin-1 letters become escapes and so stay distinct. One decoding serves every release.
    with file.open("rb") as raw:
        zeros = any(b"\0" in chunk for chunk in iter(partial(raw.read, 2**20), b""))
        raw.seek(0)
        try:
            yield io.TextIOWrapper(raw, encoding="utf-8-sig", errors="backslashreplace")
        except (ValueError, OverflowError, csv.Error) as error:
            cause = ZERO_BYTES if zeros else str(error).strip()
            if len(cause) > 300:  # it quotes a very long line
                cause = f"{cause[:150]} ... {cause[-150:]}"
            raise ValueError(f"{file}: {cause}") from None
    if zeros:
        warn(f"{file}: {ZERO_BYTES}. It may have been read only in part.")


def _warn_if_cut(file: File, sign: str) -> None:
    if not file.read_bytes().endswith((b"\n", b"\r")):
        warn(f"{file} seems cut short: it ends in the middle of a line, and {sign}.")


def _header(text: io.TextIOWrapper, *wanted: str) -> tuple[str, list[int], int]:
    """Read on to a CSV header. Return its separator, the wanted columns, and its width."""
    keys = [name.lower() for name in wanted]
    for line in islice(text, 20):
        for separator in ",;\t|":
            names = [re.sub("[^a-z]", "", name) for name in line.lower().split(separator)]
            if all(key in names for key in keys):
                return separator, [names.index(key) for key in keys], len(names)
    raise ValueError(f"found no header with the columns {', '.join(wanted)} in its first 20 lines")


def _read_ratings(file: File) -> pd.DataFrame:
    with _text(file) as text:
        if file.name.lower() == "ratings.csv":
            separator, columns, width = _header(text, "userId", "movieId", "rating")
        elif file.name.lower() == "ratings.dat":  # pandas' fast reader splits on one character
            separator, columns, width = ":", [0, 2, 4], 7
        else:
            separator, columns, width = "\t", [0, 1, 2], 4
        # One spare column catches rows that a stray separator has shifted.
        kinds = {i: "S1" for i in range(width) if i not in columns}
        kinds |= {columns[2]: "category", width: "category"}
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            table = pd.read_csv(
                text, sep=separator, names=range(width + 1), dtype=kinds, skipinitialspace=True
            )
        if table[width].notna().any() or not isinstance(table.index, pd.RangeIndex):
            row = table[width].notna().argmax() + 1
            raise ValueError(f"row {row} has too many fields; is {separator!r} a decimal mark too?")
        written = table[columns].set_axis(["user", "movie", "stars"], axis=1).dropna(how="all")
        ratings = _as_numbers(written, "::" if separator == ":" else separator)
        last_fields = table[width - 1].to_numpy()[written.index]
        if width - 1 not in columns and last_fields[0] and not last_fields[-1]:
            _warn_if_cut(file, "its last row lacks a field")
        return ratings


def _as_numbers(written: pd.DataFrame, separator: str) -> pd.DataFrame:
    if written.empty:
        raise ValueError("it holds no ratings")
    spellings = pd.Series(written.stars.cat.categories, dtype=str).str.replace(",", ".")
    values = np.append(pd.to_numeric(spellings, errors="coerce"), np.nan)  # code -1: missing
    ratings = written[["user", "movie"]].apply(pd.to_numeric, errors="coerce")
    ratings["stars"] = values[written.stars.cat.codes].astype(np.float32)
    good = ratings.stars.between(0.5, 5)
    for ids in (ratings.user, ratings.movie):
        good &= ids.between(0, 2**31 - 1) & (ids == ids.round())
    if not good.all():
        bad = written[~good].astype(object)
        fields = ", ".join(str(value).removesuffix(".0") for value in bad.iloc[0])
        raise ValueError(
            f"row {bad.index[0] + 1} ({fields}) needs two whole ids and a rating from 0.5 to 5, "
            f"separated by {separator!r}"
        )
    return ratings.astype({"user": np.int32, "movie": np.int32})


def _read_genres(file: File) -> dict[int, list[str]]:
    genres: dict[int, list[str]] = {}
    spelling: dict[str, str] = {}  # each genre as it was first written
    layout = file.name.lower()
    with _text(file) as text:
        if layout == "movies.csv":
            separator, columns, width = _header(text, "movieId", "genres")
            rows: Iterator[list[str]] = csv.reader(text, delimiter=separator, skipinitialspace=True)
        else:
            separator, columns, width = ("|", [0], 24) if layout == "u.item" else ("::", [0, -1], 3)
            rows = (line.strip().split(separator) for line in text)
        number = 1
        try:
            for row in (row for row in rows if "".join(row).strip()):
                if len(row) < width or (layout == "movies.csv" and "".join(row[width:]).strip()):
                    raise ValueError(f"{separator.join(row)!r} has {len(row)} fields, not {width}")
                names = _flagged(row) if layout == "u.item" else row[columns[1]].split("|")
                names = [unicodedata.normalize("NFKC", n.strip()) for n in names if n.strip()]
                names = [spelling.setdefault(name.lower(), name) for name in names or [NO_GENRE]]
                if genres.setdefault(movie := _movie_id(row[columns[0]]), names) != names:
                    raise ValueError(f"movie {movie} is listed twice, with different genres")
                number += 1
        except (ValueError, csv.Error) as error:
            raise ValueError(f"row {number}: {error}") from None
        if not 0 < len(spelling) <= 100:
            raise ValueError(f"it must name 1 to 100 genres, and names {len(spelling)}")
    *earlier, last = (name for names in genres.values() for name in names)
    if last not in earlier and any(name.startswith(last) for name in earlier):
        _warn_if_cut(file, f"its last genre, {last[:50]!r}, is the start of another")
    return genres


def _flagged(row: list[str]) -> list[str]:
    flags = row[-len(GENRES_100K) :]
    if bad := [flag for flag in flags if int(flag) not in (0, 1)]:
        raise ValueError(f"a genre flag must be 0 or 1, got {bad[0]!r}")
    return list(compress(GENRES_100K, map(int, flags)))


def _movie_id(field: str) -> int:
    if not re.fullmatch(r"\s*\d{1,9}(\.0*)?\s*", field):
        raise ValueError(f"the movie id {field!r} is not a whole number")
    return int(float(field))
