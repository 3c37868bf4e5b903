"""`train` beside Ultralytics, on a copy of part of the highway dataset."""

import json
import shutil
from itertools import cycle, islice
from pathlib import Path

from bench.harness import ROOT, BenchError, Command, Contest, blindspot, peer_script, row_on, timed

HIGHWAY = ROOT.parent / "shared" / "data" / "highway"
BATCH = 16


def copy_split(name: str, count: int, data: Path) -> None:
    """Copies images that are spread evenly over a split, with their labels. Too few are taken again."""
    images = sorted((HIGHWAY / name / "images").iterdir())
    for kind in "images", "labels":
        (data / name / kind).mkdir(parents=True)
    for number, image in enumerate(islice(cycle(images[:: max(1, len(images) // count)]), count)):
        stem = f"{number // len(images)}-{image.stem}"
        shutil.copyfile(image, data / name / "images" / (stem + image.suffix))
        shutil.copyfile(
            HIGHWAY / name / "labels" / f"{image.stem}.txt", data / name / "labels" / f"{stem}.txt"
        )


def copy_highway(train: int, val: int, folder: Path) -> Path:
    if not HIGHWAY.is_dir():
        raise BenchError(f"this row needs {HIGHWAY}")
    copy_split("train", train, folder / "data")
    copy_split("valid", val, folder / "data")
    data = folder / "data" / "data.yaml"
    data.write_text("train: train/images\nval: valid/images\nnames: [car, bus, truck]\n")
    return data


def prepare(size: int, images: int, epochs: int, device: str, folder: Path) -> Contest:
    """YOLO11n from random weights."""
    data, out = copy_highway(images, BATCH, folder), folder / "out"

    def check(our_output: str, peer_output: str) -> None:
        # Two trainings share no figure. That the networks and losses agree is checked in reference/.
        for result in out / "ours" / "detector.safetensors", out / "peer" / "weights" / "last.pt":
            if not result.exists():
                raise BenchError(f"training left no {result.name}")

    settings = "--model", "yolo11n", "--size", size, "--batch", BATCH, "--epochs", epochs
    return Contest(
        ours=blindspot("train", data, *settings, "--device", device, "--out", out / "ours"),
        peer=peer_script("ultralytics_train.py", "yolo11n", data, size, BATCH, epochs, device, out / "peer"),
        check=check,
        reset=lambda: shutil.rmtree(out, ignore_errors=True),
    )


def prepare_race(size: int, images: int, epochs: int, device: str, folder: Path) -> Contest:
    """Both from one pretrained ResNet-18. We take the fewest epochs that reach the last AP of the peer."""
    data, out = copy_highway(images, 75, folder), folder / "out"

    def fewest_epochs(peer_output: str) -> Command:
        for ours in range(1, epochs + 1):
            settings = "--size", size, "--epochs", ours, "--device", device
            command = blindspot("train", data, *settings, "--json", "--out", out / "ours")
            reached = json.loads(timed(command, folder)[1])["val_AP"]
            shutil.rmtree(out / "ours")
            if reached >= float(peer_output.split()[-1]):
                return command
        raise BenchError(f"we did not reach the peer's AP in its {epochs} epochs")

    def check(our_output: str, peer_output: str) -> None:
        ours, peer = json.loads(our_output)["val_AP"], float(peer_output.split()[-1])
        if not ours >= peer > 0.05:
            raise BenchError(f"the peer ends on an AP of {peer:.3f}, and we on {ours:.3f}")

    return Contest(
        ours=fewest_epochs,
        peer=peer_script("ultralytics_train.py", "resnet18", data, size, 8, epochs, device, out / "peer"),
        check=check,
        reset=lambda: shutil.rmtree(out, ignore_errors=True),
    )


ROWS = [
    row_on("cpu", "train/320", "Ultralytics", 2, 1, prepare, 320, 384, 2),
    row_on("cpu", "train/640", "Ultralytics", 2, 1, prepare, 640, 112, 2),
    row_on("cpu", "time-to-ap/320", "Ultralytics", 3, 1, prepare_race, 320, 160, 8),
    row_on("cpu", "time-to-ap/640", "Ultralytics", 3, 1, prepare_race, 640, 160, 8),
    row_on("cuda", "train/320", "Ultralytics", 2, 1, prepare, 320, 384, 15),
    row_on("cuda", "train/640", "Ultralytics", 2, 1, prepare, 640, 384, 15),
    row_on("cuda", "time-to-ap/320", "Ultralytics", 3, 1, prepare_race, 320, 160, 8),
]
