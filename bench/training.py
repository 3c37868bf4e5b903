"""`train` beside Ultralytics: YOLO11n from random weights, on a copy of part of the highway dataset."""

import shutil
from functools import partial
from pathlib import Path

from bench.harness import ROOT, BenchError, Contest, Row, blindspot, peer_script

HIGHWAY = ROOT.parent / "shared" / "data" / "highway"
BATCH = 16


def copy_split(name: str, count: int, data: Path) -> None:
    """Copies images that are spread evenly over a split, with their labels."""
    images = sorted((HIGHWAY / name / "images").iterdir())
    for kind in "images", "labels":
        (data / name / kind).mkdir(parents=True)
    for image in images[:: len(images) // count][:count]:
        shutil.copyfile(image, data / name / "images" / image.name)
        label = Path(name, "labels", image.stem + ".txt")
        shutil.copyfile(HIGHWAY / label, data / label)


def prepare(size: int, images: int, epochs: int, folder: Path) -> Contest:
    if not HIGHWAY.is_dir():
        raise BenchError(f"the train rows need {HIGHWAY}")
    copy_split("train", images, folder / "data")
    copy_split("valid", BATCH, folder / "data")
    data, out = folder / "data" / "data.yaml", folder / "out"
    data.write_text("train: train/images\nval: valid/images\nnames: [car, bus, truck]\n")

    def check(our_output: str, peer_output: str) -> None:
        # Two trainings share no figure. That the networks and losses agree is checked in reference/.
        for result in out / "ours" / "detector.safetensors", out / "peer" / "weights" / "last.pt":
            if not result.exists():
                raise BenchError(f"training left no {result.name}")

    settings = "--model", "yolo11n", "--size", size, "--batch", BATCH, "--epochs", epochs
    return Contest(
        ours=blindspot("train", data, *settings, "--device", "cpu", "--out", out / "ours"),
        peer=peer_script("ultralytics_train.py", data, size, BATCH, epochs, out / "peer"),
        check=check,
        reset=lambda: shutil.rmtree(out, ignore_errors=True),
    )


ROWS = [
    Row("train/320", "Ultralytics", target=2, turns=1, prepare=partial(prepare, 320, 384, 2)),
    Row("train/640", "Ultralytics", target=2, turns=1, prepare=partial(prepare, 640, 112, 2)),
]
