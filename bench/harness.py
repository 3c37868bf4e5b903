"""Runs two commands in turn, checks that they agree, and compares their times."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
Command = Sequence[object]
# Importing Ultralytics sets OMP_NUM_THREADS=1, which would leave a timed command one thread.
ENVIRONMENT = dict(os.environ)


class BenchError(Exception):
    """A row cannot be timed, or its time would mean nothing."""


@dataclass(frozen=True)
class Contest:
    ours: Command | Callable[[str], Command]  # May depend on what the peer printed.
    peer: Command
    check: Callable[[str, str], None]  # Takes what each printed; raises BenchError if they disagree.
    reset: Callable[[], None] = lambda: None  # Clears what a turn left behind.


@dataclass(frozen=True)
class Row:
    name: str
    peer: str
    target: float
    turns: int
    prepare: Callable[[Path], Contest]  # Makes the inputs in an empty folder.
    device: str = "cpu"


def row_on(
    device: str,
    name: str,
    peer: str,
    target: float,
    turns: int,
    prepare: Callable[..., Contest],
    *sizes: object,
) -> Row:
    """A row whose inputs come from `prepare(*sizes, device, folder)`."""
    return Row(name, peer, target, turns, partial(prepare, *sizes, device), device)


def exit_on_error(main: Callable[[], None]) -> None:
    try:
        main()
    except BenchError as error:
        sys.exit(f"error: {error}")


def blindspot(*arguments: object) -> Command:
    return [ROOT / "build" / "blindspot", *arguments]


def peer_script(name: str, *arguments: object) -> Command:
    return [sys.executable, ROOT / "bench" / "peers" / name, *arguments]


def timed(command: Command, folder: Path) -> tuple[float, str]:
    words = [str(word) for word in command]
    start = time.perf_counter()
    done = subprocess.run(words, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True)
    seconds = time.perf_counter() - start
    if done.returncode != 0:
        raise BenchError(f"{' '.join(words)} failed:\n{done.stderr[-2000:]}")
    return seconds, done.stdout


def measure(row: Row, folder: Path) -> tuple[float, float]:
    """Our median seconds and the peer's. They alternate, so that a busy moment falls on both."""
    contest = row.prepare(folder)
    ours, peer = [], []
    for _ in range(row.turns):
        contest.reset()
        peer_seconds, peer_output = timed(contest.peer, folder)
        command = contest.ours(peer_output) if callable(contest.ours) else contest.ours
        our_seconds, our_output = timed(command, folder)
        contest.check(our_output, peer_output)
        ours.append(our_seconds)
        peer.append(peer_seconds)
    return statistics.median(ours), statistics.median(peer)
