"""Kills a command at random moments and starts it again. Each run that ends must have redone no stored item,
and must hold the very bytes of an unbroken run. Example: python -m bench.crashes demo --steps 20"""

import argparse
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from bench.harness import BenchError, Command, blindspot, exit_on_error, timed

LEDGER = "blindspot.sqlite"
# Rows that say what the folder holds now, and are no work.
BOOKKEEPING = ("images", "exported")


def stamps(out: Path) -> dict[str, int]:
    """For each stored item and each file of one, a number that would change if it were made again."""
    with tempfile.TemporaryDirectory() as copies:
        # Opening the ledger itself would tidy it, and spare the next run its recovery.
        for file in out.glob(f"{LEDGER}*"):
            shutil.copy(file, copies)
        with closing(sqlite3.connect(Path(copies) / LEDGER)) as ledger:
            if not ledger.execute("SELECT 1 FROM sqlite_master WHERE name = 'items'").fetchone():
                return {}
            rows = ledger.execute("SELECT kind, id, rowid FROM items").fetchall()
    items = {f"{kind}/{key}": row for kind, key, row in rows if kind not in BOOKKEEPING}
    files = (file for file in out.glob("work/*/*") if f"{file.parent.name}/{file.stem}" in items)
    return items | {f"{file.relative_to(out)}": file.stat().st_mtime_ns for file in files}


def contents(out: Path) -> dict[Path, bytes]:
    files = (file for file in out.rglob("*") if file.is_file() and not file.name.startswith(LEDGER))
    return {file.relative_to(out): file.read_bytes() for file in files}


def require_same(out: Path, unbroken: Path) -> None:
    got, wanted = contents(out), contents(unbroken)
    differing = sorted(str(name) for name in got.keys() | wanted.keys() if got.get(name) != wanted.get(name))
    if differing:
        raise BenchError(f"{len(differing)} files differ from the unbroken run's: {', '.join(differing[:5])}")


def killed_after(seconds: float | None, command: Command) -> bool:
    try:
        done = subprocess.run(
            [str(word) for word in command], capture_output=True, text=True, timeout=seconds
        )
    except subprocess.TimeoutExpired:  # Which follows a SIGKILL.
        return True
    if done.returncode != 0:
        raise BenchError(f"the run did not go on:\n{done.stderr[-2000:]}")
    return False


def survive(arguments: Command, kills: int, folder: Path, seed: int = 0) -> int:
    """Returns how many runs ended and were compared. A run that ends early is followed by a new one."""
    rng = random.Random(seed)
    out, unbroken = folder / "out", folder / "unbroken"
    command = blindspot(*arguments, "--out", out)
    seconds, _ = timed(command, Path.cwd())
    out.rename(unbroken)

    runs, stored = 0, dict[str, int]()
    while kills > 0 or out.exists():
        killed = killed_after(rng.uniform(0, seconds) if kills > 0 else None, command)
        kills -= killed
        before, stored = stored, stamps(out)
        if redone := [name for name, stamp in before.items() if stored.get(name) != stamp]:
            raise BenchError(f"{len(redone)} stored items were lost or redone, such as {redone[0]}")
        print(f"{'killed' if killed else 'ended'} with {len(stored)} items and files", file=sys.stderr)
        if not killed:
            require_same(out, unbroken)
            shutil.rmtree(out)
            runs, stored = runs + 1, {}
    return runs


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.crashes", description=__doc__)
    parser.add_argument("--kills", type=int, default=30)
    parser.add_argument("command", nargs=argparse.REMAINDER, help="blindspot's arguments, but for --out")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="blindspot-bench-") as folder:
        runs = survive(arguments.command, arguments.kills, Path(folder), seed=time.time_ns())
    print(f"{arguments.kills} kills in {runs} runs: nothing redone, and every file as in an unbroken run")


if __name__ == "__main__":
    exit_on_error(main)
