"""The ``linimed`` command."""

import argparse
import os
import signal
import sys
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from importlib.metadata import version
from multiprocessing import Process, active_children, connection, parent_process
from threading import Event, Thread

import pandas as pd

from ._movielens import MovieLens, load_movielens
from .paper import HORIZON, reproduce_tables

HEADING = "method     alpha  printed    ours   95% interval"
ROW = "{method:<10}{alpha:>6g}{printed:>9g}{mean:>8.3f}   [{low:.3f}, {high:.3f}]"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="linimed", description="LinIMED for linear bandits.")
    parser.add_argument("--version", action="version", version=version("linimed"))
    about = "compute the paper's Tables 2-9 and show them beside the printed values"
    commands = parser.add_subparsers(dest="command", required=True)
    add = commands.add_parser("tables", help=about, description=about).add_argument
    add("numbers", nargs="*", type=int, metavar="N", help="tables from 2 to 9 (default: all)")
    add("--trials", type=int, default=1000, help="trials a cell (default: 1000)")
    add("--seed", type=int, default=0, help="the random seed (default: 0)")
    add("--movielens", metavar="PATH", help="a release's path, or 10m (default: the embedded one)")
    add("--format", type=str.lower, choices=["text", "csv", "json"], default="text")
    return parser


def _as_text(cells: pd.DataFrame, data: MovieLens) -> str:
    parts = []
    for number, table in cells.groupby("table", sort=False):
        first = table.iloc[0]
        what = f"regret, d = {first.d}" if first.metric == "regret" else "click-through rate"
        title = f"Table {number}: {what}, K = {first.K}, T = {HORIZON}, {first.trials} trials"
        rows = [ROW.format_map(cell) for _, cell in table.iterrows()]
        parts.append("\n".join([title, HEADING, *rows]))
    if (cells.metric == "ctr").any():
        parts.append(f"Click-through rates are on {repr(data).strip('<>')}.")
    return "\n\n".join(parts)


def _start_worker() -> None:
    """Leave Ctrl-C for the parent to report, and end with the parent however it ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with, args=[parent_process()], daemon=True).start()


def _end_with(parent: Process) -> None:
    parent.join()
    os._exit(1)


def _watch_workers(others: set[object], finished: Event) -> None:
    """The pool itself waits for ever if a worker dies in the middle of sending a result."""
    workers = set()
    while not finished.wait(0.2):
        workers |= {child for child in active_children() if child not in others}
        if connection.wait([worker.sentinel for worker in workers], 0) and not finished.is_set():
            _leave("error: a worker process was terminated abruptly", 2)


def _leave(message: str, status: int) -> None:
    """Exit at once, and the workers follow. A disturbed pool can hang in its shutdown."""
    with suppress(OSError):  # Ctrl-C may have ended the reader too, as in `2>&1 | tee`
        os.write(sys.stderr.fileno(), f"\nlinimed: {message}\n".encode())
    os._exit(status)


def main(argv: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(argv)
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")  # it tidies up after _leave
    pool = ProcessPoolExecutor(min(os.cpu_count() or 1, 4), initializer=_start_worker)
    finished = Event()
    Thread(target=_watch_workers, args=[set(active_children()), finished], daemon=True).start()
    try:
        data = load_movielens(options.movielens)
        # From here on, a KeyboardInterrupt could strike inside one of the pool's locks.
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, lambda *_: _leave("interrupted", 130))
        numbers, progress = options.numbers or range(2, 10), sys.stderr.isatty()
        settings = dict(seed=options.seed, movielens=data, executor=pool, progress=progress)
        cells = reproduce_tables(numbers, options.trials, **settings)
        if options.format == "json":
            print(cells.to_json(orient="records", indent=1), flush=True)
        elif options.format == "csv":
            print(cells.to_csv(index=False, lineterminator="\n"), end="", flush=True)
        else:
            print(_as_text(cells, data), flush=True)
    except BrokenPipeError:  # as in `linimed tables | head`; Python would flush again on exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (ValueError, OSError, MemoryError) as error:
        print(f"linimed: error: {str(error) or type(error).__name__}", file=sys.stderr)
        return 2
    except BrokenExecutor as error:
        _leave(f"error: {error}", 2)
    except KeyboardInterrupt:
        _leave("interrupted", 130)
    finally:
        finished.set()
        pool.shutdown(cancel_futures=True)
    return 0
