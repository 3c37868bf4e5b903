"""Shows how commands scale: their time and memory on some images, and on ten times as many."""

import argparse
import os
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from bench.conversion import BOXES_AN_IMAGE, make_dataset
from bench.harness import BenchError, Command, blindspot


def cost(command: Command) -> str:
    start = time.perf_counter()
    process = subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise BenchError(f"{command[1]} failed")
    times = f"{time.perf_counter() - start:.1f} s ({usage.ru_utime:.1f} user, {usage.ru_stime:.1f} system)"
    return f"{command[1]:<8} {times}, {usage.ru_maxrss / 1024:.0f} MB"


def commands(data: Path, count: int) -> dict[str, Command]:
    # A default run's steps and images grow more slowly than its dataset. Here they keep pace.
    plan = "--steps", count // 20, "--count", count // 2, "--size", 256, "--strategy", "manual"
    return {
        "check": blindspot("check", data),
        "convert": blindspot("convert", data, "--to", "yolo", "--out", data.with_name("yolo")),
        "grow": blindspot("grow", data, *plan, "--out", data.with_name("run")),
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.scale", description=__doc__)
    parser.add_argument("names", nargs="+", choices=commands(Path("data"), 0))
    parser.add_argument("--images", type=int, default=100_000, help="the larger number")
    arguments = parser.parse_args()
    for count in (arguments.images // 10, arguments.images):
        with tempfile.TemporaryDirectory(prefix="blindspot-bench-") as folder:
            data = Path(folder) / "coco"
            # A child's peak memory starts from its parent's, which must therefore stay small.
            with ProcessPoolExecutor(1) as maker:
                maker.submit(make_dataset, count, data).result()
            print(f"{count} images, {count * BOXES_AN_IMAGE} boxes", flush=True)
            for name in arguments.names:
                print(" ", cost(commands(data, count)[name]), flush=True)


if __name__ == "__main__":
    main()
