"""`train` beside Ultralytics, on a copy of part of the highway dataset."""

import json
import shutil
from functools import partial
from pathlib import Path

from bench.harness import ROOT, BenchError, Command, Contest, Row, blindspot, peer_script, timed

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


def copy_highway(train: int, val: int, folder: Path) -> Path:
    if not HIGHWAY.is_dir():
        raise BenchError(f"this row needs {HIGHWAY}")
    copy_split("train", train, folder / "data")
    copy_split("valid", val, folder / "data")
    data = folder / "data" / "data.yaml"
    data.write_text("train: train/images\nval: valid/images\nnames: [car, bus, truck]\n")
    return data


def prepare(size: int, images: int, epochs: int, folder: Path) -> Contest:
    """YOLO11n from random weights."""
    data, out = copy_highway(images, BATCH, folder), folder / "out"

    def check(our_output: str, peer_output: str) -> None:
        # Two trainings share no figure. That the networks and losses agree is checked in reference/.
        for result in out / "ours" / "detector.safetensors", out / "peer" / "weights" / "last.pt":
            if not result.exists():
                raise BenchError(f"training left no {result.name}")

    settings = "--model", "yolo11n", "--size", size, "--batch", BATCH, "--epochs", epochs
    return Contest(
        ours=blindspot("train", data, *settings, "--device", "cpu", "--out", out / "ours"),
        peer=peer_script("ultralytics_train.py", "yolo11n", data, size, BATCH, epochs, out / "peer"),
        check=check,
        reset=lambda: shutil.rmtree(out, ignore_errors=True),
    )


def prepare_race(size: int, images: int, epochs: int, folder: Path) -> Contest:
    """Both from one pretrained ResNet-18. We take the fewest epochs that reach the last AP of the peer."""
    data, out = copy_highway(images, 75, folder), folder / "out"

    def fewest_epochs(peer_output: str) -> Command:
        for ours in range(1, epochs + 1):
            command = blindspot(
                "train", data, "--size", size, "--epochs", ours, "--json", "--out", out / "ours"
            )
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
        peer=peer_script("ultralytics_train.py", "resnet18", data, size, 8, epochs, out / "peer"),
        check=check,
        reset=lambda: shutil.rmtree(out, ignore_errors=True),
    )


ROWS = [
    Row("train/320", "Ultralytics", target=2, turns=1, prepare=partial(prepare, 320, 384, 2)),
    Row("train/640", "Ultralytics", target=2, turns=1, prepare=partial(prepare, 640, 112, 2)),
    Row("time-to-ap/320", "Ultralytics", target=3, turns=1, prepare=partial(prepare_race, 320, 160, 8)),
    Row("time-to-ap/640", "Ultralytics", target=3, turns=1, prepare=partial(prepare_race, 640, 160, 8)),
]
