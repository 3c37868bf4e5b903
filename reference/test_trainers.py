"""The manual's training scripts, through `grow` from start to end."""

import shlex
import sys

import cv2
import numpy as np
import pytest
from ultralytics.utils import USER_CONFIG_DIR

BATCH = 4
SMALL = "--count", 8, "--embedder", "none", "--strategy", "manual"
OPTIONS = {
    "train_yolo.py": f"seed={{seed}} model=yolov8n.yaml epochs=1 imgsz=64 batch={BATCH} plots=false",
    "train_torchvision.py": f"--seed {{seed}} --epochs 1 --size 64 --batch {BATCH} --scratch "
    "--model fasterrcnn_mobilenet_v3_large_320_fpn",
}


@pytest.fixture
def data(tmp_path):
    """Two coloured squares on blotches, in each of 8, 4 and 4 images."""
    random = np.random.default_rng(0)
    root = tmp_path / "data"
    for split, count in {"train": 8, "val": 4, "test": 4}.items():
        for folder in ("images", "labels"):
            (root / folder / split).mkdir(parents=True)
        for name in (random.bytes(4).hex() for _ in range(count)):
            pixels = cv2.resize(random.integers(60, 140, (6, 8, 3), dtype=np.uint8), (128, 96))
            rows = []
            for label, colour in enumerate([(250, 250, 40), (40, 200, 250)]):
                x, y = 64 * label + random.integers(30), random.integers(60)
                pixels[y : y + 32, x : x + 32] = colour
                rows.append(f"{label} {(x + 16) / 128} {(y + 16) / 96} {32 / 128} {32 / 96}")
            cv2.imwrite(root / f"images/{split}/{name}.png", pixels)
            (root / f"labels/{split}/{name}.txt").write_text("\n".join(rows))
    (root / "data.yaml").write_text(
        "{train: images/train, val: images/val, test: images/test, names: [car, bus]}"
    )
    return root


@pytest.mark.parametrize("script", OPTIONS)
def test_recipe(blindspot, listing, data, tmp_path, script):
    (USER_CONFIG_DIR / "Arial.ttf").touch()  # Else it is downloaded, even offline.
    (tmp_path / script).write_text(listing(script))
    program = shlex.join([sys.executable, str(tmp_path / script)])
    command = f"{program} {{data}} {{out}} {{start}} {OPTIONS[script]}"
    run = tmp_path / "run"
    summary = blindspot("grow", data, "--out", run, *SMALL, "--trainer", command, "--json")

    steps = {name: arm["steps"] for name, arm in summary["arms"].items()}
    assert steps == {"baseline": 8 / BATCH, "real_only": 24 / BATCH, "grown": 24 / BATCH}
    found = blindspot("predict", run, data / "images/test", "--min-score", 0.001, "--json")
    assert found and {box["class"] for box in found} <= {"car", "bus"}
