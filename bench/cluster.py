"""Times generating on one rank and on two, with a thread each, and what the leader can hand out a second."""

import os
import shutil
import statistics
import tempfile
from pathlib import Path

from bench.harness import ROOT, Command, blindspot, exit_on_error, timed
from bench.training import copy_highway

TURNS = 3


def mpirun(ranks: int, command: Command) -> Command:
    options = "--oversubscribe --bind-to none --mca pml ob1 --mca btl self,sm".split()
    as_root = ["--allow-run-as-root"] if os.geteuid() == 0 else []
    return [ROOT / ".env/bin/mpirun", *options, *as_root, "-n", ranks, *command]


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="blindspot-bench-") as name:
        folder = Path(name)
        out = folder / "out"

        def run(ranks: int, command: Command) -> tuple[float, str]:
            shutil.rmtree(out, ignore_errors=True)
            return timed(mpirun(ranks, command), folder)

        image = min((copy_highway(1, 1, folder).parent / "train/images").iterdir())
        flags = ["--generator", "render", "--image", image, "--count", 600, "--threads", 1, "--out", out]
        turns = [
            [run(n, blindspot("generate", "rain at night", *flags))[0] for n in (1, 2)] for _ in range(TURNS)
        ]
        one, two = map(statistics.median, zip(*turns, strict=True))
        print(f"600 images: one rank {one:.1f} s, two ranks {two:.1f} s, {one / two:.2f}×")

        for batch in (1, 32):
            _, rate = run(2, [ROOT / "build/probes/handout_probe", out, 50_000, batch])
            print(f"In batches of {batch}, the leader hands out and stores {rate.strip()} items a second")


if __name__ == "__main__":
    exit_on_error(main)
