"""Shows how `check` and `convert` grow: their time and memory on some images, and on ten times as many."""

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


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.scale", description=__doc__)
    parser.add_argument("--images", type=int, default=100_000, help="the larger number")
    images = parser.parse_args().images
    for count in (images // 10, images):
        with tempfile.TemporaryDirectory(prefix="blindspot-bench-") as name:
            data, out = Path(name) / "coco", Path(name) / "yolo"
            # A child's peak memory starts from its parent's, which must therefore stay small.
            with ProcessPoolExecutor(1) as maker:
                maker.submit(make_dataset, count, data).result()
            print(f"{count} images, {count * BOXES_AN_IMAGE} boxes", flush=True)
            print(" ", cost(blindspot("check", data)), flush=True)
            print(" ", cost(blindspot("convert", data, "--to", "yolo", "--out", out)), flush=True)


if __name__ == "__main__":
    main()
