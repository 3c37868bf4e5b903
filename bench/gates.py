"""How many good outpaintings the default gates keep, and how many faulty ones they reject.

Example: python -m bench.gates --planted 100 -- --device cuda
"""

import argparse
import json
import random
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from bench.harness import ROOT, blindspot, timed

DATA = ROOT.parent / "shared" / "data" / "outpainted"
Pixels = Any
Area = tuple[slice, slice]


def read(file: Path) -> tuple[Pixels, Area, str]:
    """An outpainting, the rows and columns of its object, and its label."""
    pixels: Pixels = cv2.imread(str(file))
    label = (DATA / "labels" / file.name).with_suffix(".txt").read_text()
    x, y, width, height = (float(word) * len(pixels) for word in label.split()[1:])
    rows, columns = (
        slice(round(at - size / 2), round(at + size / 2)) for at, size in ((y, height), (x, width))
    )
    return pixels, (rows, columns), label


def add_extra(pixels: Pixels, area: Area, rng: random.Random) -> None:
    other, its_area, _ = read(rng.choice(sorted((DATA / "images").iterdir())))
    taken = np.zeros(pixels.shape[:2], bool)
    taken[area] = True
    while True:
        scale = rng.uniform(0.3, 0.8)
        extra = cv2.resize(other[its_area], None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        top, left = (rng.randrange(len(pixels) - size) for size in extra.shape[:2])
        place = slice(top, top + extra.shape[0]), slice(left, left + extra.shape[1])
        if not taken[place].any():
            pixels[place] = extra
            return


def part_of(thing: Pixels, rng: random.Random) -> Pixels:
    width = round(rng.uniform(0.3, 0.6) * thing.shape[1])
    return thing[:, :width] if rng.random() < 0.5 else thing[:, -width:]


def cut_away(pixels: Pixels, area: Area, rng: random.Random) -> None:
    part = part_of(pixels[area], rng)
    part[:] = pixels[: part.shape[0], : part.shape[1]]


def blot(pixels: Pixels, area: Area, rng: random.Random) -> None:
    part_of(pixels[area], rng)[:] = rng.randrange(256)


def blur(pixels: Pixels, area: Area, rng: random.Random) -> None:
    pixels[area] = cv2.GaussianBlur(pixels[area], (0, 0), rng.uniform(3, 8))


def scramble(pixels: Pixels, area: Area, rng: random.Random) -> None:
    thing = pixels[area]
    height, width = thing.shape[0] // 3, thing.shape[1] // 4
    tiles = [thing[y * height :, x * width :][:height, :width] for y in range(3) for x in range(4)]
    for tile, other in zip(tiles, rng.sample([tile.copy() for tile in tiles], len(tiles)), strict=True):
        tile[:] = other


Fault = Callable[[Pixels, Area, random.Random], None]
FAULTS: list[Fault] = [add_extra, cut_away, add_extra, blot, add_extra, blur, add_extra, scramble]


def plant(count: int, seed: int, folder: Path) -> None:
    rng = random.Random(seed)
    files = sorted((DATA / "images").iterdir())
    for kind in "images", "labels":
        (folder / kind).mkdir()
    for i in range(count):
        pixels, area, label = read(files[i % len(files)])
        fault = FAULTS[i % len(FAULTS)]
        fault(pixels, area, rng)
        cv2.imwrite(str(folder / "images" / f"{fault.__name__}-{i}.png"), pixels)
        (folder / "labels" / f"{fault.__name__}-{i}.txt").write_text(label)


def report(data: Path, flags: Sequence[str], kind_of: Callable[[Path], str]) -> None:
    verdicts = json.loads(timed(blindspot("gate", data, "--json", *flags), ROOT)[1])
    kinds = [(kind_of(Path(verdict["file"])), verdict["accepted"]) for verdict in verdicts]
    rejected = Counter(kind for kind, accepted in kinds if not accepted)
    for kind, count in Counter(kind for kind, _ in kinds).items():
        print(f"{kind:<24} rejected {rejected[kind]:3} of {count:3}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--planted", type=int, default=100, help="images to plant a fault in")
    parser.add_argument("--seed", type=int, default=1, help="of the faults; the limits were chosen on 0")
    parser.add_argument("flags", nargs="*", help="for `blindspot gate`, after --")
    arguments = parser.parse_args()
    report(DATA / "images", arguments.flags, lambda _: "good")
    report(DATA / "defects", ["--expect", "1", *arguments.flags], lambda file: file.parent.name)
    with tempfile.TemporaryDirectory(prefix="blindspot-gates-") as folder:
        plant(arguments.planted, arguments.seed, Path(folder))
        report(Path(folder), arguments.flags, lambda file: file.stem.split("-")[0])


if __name__ == "__main__":
    main()
