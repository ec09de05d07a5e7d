"""The saved agent: a zip archive of ``agent.json`` and ``factor.npy``, with no pickle."""

import io
import json
import os
import shutil
import uuid
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from ._arguments import Floats, integer
from ._ridge import MAX_DIM

FORMAT_VERSION = 1
FilePath = str | os.PathLike[str]


def write_agent(path: FilePath, header: dict[str, Any], factor: Floats) -> None:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("agent.json", json.dumps({"version": FORMAT_VERSION} | header, indent=1))
        with archive.open("factor.npy", "w") as member:
            np.save(member, factor, allow_pickle=False)
    target = Path(path).expanduser().resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"cannot save to {path}: there is no folder {target.parent}")
    if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
        raise PermissionError(f"cannot save to {path}: it is read-only, or not a regular file")
    try:
        _replace(target, content.getvalue())
    except OSError as error:  # name the user's path, and not our draft
        raise OSError(error.errno, error.strerror or str(error), os.fspath(path)) from None


def _replace(target: Path, content: bytes) -> None:
    """Write a draft and rename it, so that the target is always whole."""
    drafts = target.with_name(f".{zlib.crc32(os.fsencode(target.name)):08x}.drafts")
    draft = drafts / uuid.uuid4().hex
    shutil.rmtree(drafts, ignore_errors=True)  # what a killed save left behind
    try:
        while True:
            with suppress(FileExistsError):
                drafts.mkdir()
            with suppress(FileNotFoundError):  # another save has cleared our draft: write it again
                with open(draft, "xb") as file:
                    if target.is_file():
                        _copy_access(target, draft)
                    file.write(content)
                    file.flush()
                    os.fsync(file.fileno())
                draft.replace(target)
                return
    finally:
        with suppress(OSError):
            draft.unlink(missing_ok=True)
            drafts.rmdir()


def _copy_access(target: Path, draft: Path) -> None:
    old = target.stat()
    # Only root may give a file away, though others may keep its group. Windows has no chown.
    for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
        with suppress(OSError, AttributeError):
            os.chown(draft, owner, group)
    shutil.copymode(target, draft)


def read_agent(path: FilePath) -> tuple[dict[str, Any], Floats]:
    with open(Path(path).expanduser(), "rb") as file, blame_file(path):
        archive = zipfile.ZipFile(file)
        size = sum(member.file_size for member in archive.infolist())
        integer("its unpacked size", size, most=9 * MAX_DIM**2)
        header = json.loads(archive.read("agent.json"))
        if integer("version", header["version"]) <= FORMAT_VERSION:
            stored = io.BytesIO(archive.read("factor.npy"))
            return header, np.lib.format.read_array(stored, allow_pickle=False)
    raise ValueError(
        f"{path} has format version {header['version']}, newer than the version "
        f"{FORMAT_VERSION} that this linimed reads. Upgrade linimed."
    )


@contextmanager
def blame_file(path: FilePath) -> Iterator[None]:
    """Turn what zipfile, json, NumPy and our own checks raise on bad bytes into one message."""
    damage = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, OverflowError)
    try:
        yield
    except (*damage, LookupError, TypeError, ValueError) as error:
        raise ValueError(f"{path} is damaged or is not a saved agent ({error})") from None
