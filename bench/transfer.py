"""Shows whether a gain is in the data: trains Ultralytics' YOLO11n from random weights on the YOLO dataset
that `grow` exported, or on its real images alone for as many steps, and scores it on test."""

import argparse
import itertools
import json
import shutil
import subprocess
import tempfile
from pathlib import Path

from ultralytics import YOLO
from ultralytics.utils import USER_CONFIG_DIR

from bench.harness import blindspot

SIZE = 320
BATCH = 8


def keep_real_images(dataset: Path) -> None:
    """Puts a copy of a real image in the place of each synthetic one, so that an epoch stays as long."""
    images, labels = dataset / "images" / "train", dataset / "labels" / "train"
    names = sorted(path.name for path in images.iterdir())
    real = itertools.cycle(name for name in names if not name.startswith(("synthetic_", "copy")))
    for name in (name for name in names if name.startswith("synthetic_")):
        source = next(real)
        shutil.copyfile(images / source, images / name)
        shutil.copyfile((labels / source).with_suffix(".txt"), (labels / name).with_suffix(".txt"))


def train_and_detect(dataset: Path, epochs: int, seed: int) -> list[dict[str, object]]:
    (USER_CONFIG_DIR / "Arial.ttf").touch()  # Else it is downloaded, even offline.
    model = YOLO("yolo11n.yaml")
    model.train(
        data=dataset / "data.yaml",
        project=dataset.parent,
        imgsz=SIZE,
        epochs=epochs,
        batch=BATCH,
        nbs=BATCH,
        warmup_epochs=0.5,
        close_mosaic=1,
        seed=seed,
        device="cpu",
        cache="ram",
        val=False,
        plots=False,
    )
    results = model.predict(dataset / "images" / "test", conf=0.001, imgsz=SIZE, stream=True, verbose=False)
    return [
        {
            "file": result.path,
            "class": model.names[int(label)],
            "bbox": [x, y, right - x, bottom - y],
            "score": score,
        }
        for result in results
        for x, y, right, bottom, score, label in result.boxes.data.tolist()
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--real-only", action="store_true")
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        dataset, boxes = Path(folder, "dataset"), Path(folder, "boxes.json")
        shutil.copytree(arguments.dataset, dataset)
        if arguments.real_only:
            keep_real_images(dataset)
        boxes.write_text(json.dumps(train_and_detect(dataset, arguments.epochs, arguments.seed)))
        subprocess.run([str(word) for word in blindspot("eval", dataset, "--detections", boxes)], check=True)


if __name__ == "__main__":
    main()
