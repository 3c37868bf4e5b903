"""Gives each image of a folder the next of some conditions, with a process for each core."""

import os
import sys
from multiprocessing import get_context
from pathlib import Path

import cv2

os.environ["NO_ALBUMENTATIONS_UPDATE"] = "1"  # Or importing it asks a public host for news.
import albumentations  # noqa: E402

TRANSFORMS = {
    "rain": albumentations.RandomRain(p=1),
    "fog": albumentations.RandomFog(p=1),
    "snow": albumentations.RandomSnow(p=1),
    "glare": albumentations.RandomSunFlare(p=1),
    "blur": albumentations.MotionBlur(p=1),
}


def redraw(file: Path, condition: str, out: Path) -> None:
    pixels = TRANSFORMS[condition](image=cv2.imread(str(file), cv2.IMREAD_COLOR_RGB))["image"]
    cv2.imwrite(str(out / file.name), cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR))


def main(images: str, out: str, *conditions: str) -> None:
    cv2.setNumThreads(0)
    files = sorted(Path(images).iterdir())
    jobs = [(file, conditions[i % len(conditions)], Path(out)) for i, file in enumerate(files)]
    with get_context("fork").Pool(len(os.sched_getaffinity(0))) as pool:
        pool.starmap(redraw, jobs, chunksize=1)


if __name__ == "__main__":
    main(*sys.argv[1:])
