"""`convert` beside supervision and Datumaro: COCO to YOLO with the images, ten boxes to an image."""

import io
import json
import random
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

from PIL import Image

from bench.evaluation import random_box
from bench.harness import ROOT, BenchError, Command, Contest, Row, blindspot, peer_script

BOXES_AN_IMAGE = 10
CLASSES = range(1, 81)
DATUMARO = "datumaro==1.13.12"


def blotches(rng: random.Random) -> bytes:
    """A JPEG of 640 x 480 that is like no other, so that `check` has its usual work to do."""
    file = io.BytesIO()
    coarse = Image.frombytes("RGB", (8, 6), rng.randbytes(8 * 6 * 3))
    coarse.resize((640, 480), Image.Resampling.NEAREST).save(file, "JPEG", quality=30)
    return file.getvalue()


def make_dataset(count: int, folder: Path) -> None:
    rng = random.Random(0)
    (folder / "images" / "train").mkdir(parents=True)
    (folder / "annotations").mkdir()
    images, labels = [], []
    for number in range(1, count + 1):
        name = f"{number:012}.jpg"
        (folder / "images" / "train" / name).write_bytes(blotches(rng))
        images.append({"id": number, "file_name": name, "width": 640, "height": 480})
        for place in range(BOXES_AN_IMAGE):
            box = random_box(rng)
            labels.append(
                {
                    "id": number * BOXES_AN_IMAGE + place,
                    "image_id": number,
                    "category_id": rng.choice(CLASSES),
                    "bbox": box,
                    "area": round(box[2] * box[3], 2),
                    "iscrowd": 0,
                    "segmentation": [],
                }
            )
    categories = [{"id": i, "name": f"class {i}"} for i in CLASSES]
    coco = {"images": images, "annotations": labels, "categories": categories}
    (folder / "annotations" / "instances_train.json").write_text(json.dumps(coco))


def datumaro(*arguments: object) -> Command:
    """It needs older NumPy and OpenCV than the other peers, and so an environment of its own."""
    home = ROOT / "build" / DATUMARO
    if not (home / "bin" / "datum").exists():
        subprocess.run([sys.executable, "-m", "venv", home], check=True)
        subprocess.run([home / "bin" / "pip", "install", "--quiet", DATUMARO], check=True, stdout=sys.stderr)
    return [home / "bin" / "python", *peer_script("datumaro_convert.py", *arguments)[1:]]


def numbers_in(labels: Path) -> list[float]:
    """With the rows sorted, since Datumaro reverses them."""
    rows = sorted([float(word) for word in row.split()] for row in labels.read_text().splitlines())
    return [number for row in rows for number in row]


def rows_by_image(folder: Path) -> dict[str, list[float]]:
    return {path.stem: numbers_in(path) for path in folder.rglob("*.txt") if path.stem.isdigit()}


def prepare(count: int, peer: str, folder: Path) -> Contest:
    make_dataset(count, folder / "coco")
    ours, theirs = folder / "ours", folder / "theirs"

    def check(_our_output: str, _peer_output: str) -> None:
        our_rows, their_rows = rows_by_image(ours), rows_by_image(theirs)
        if {len(our_rows), len(their_rows), *(len(list(f.rglob("*.jpg"))) for f in (ours, theirs))} != {
            count
        }:
            raise BenchError(f"we or {peer} did not write {count} images with their labels")
        for name, numbers in our_rows.items():
            if any(abs(a - b) > 1e-4 for a, b in zip(numbers, their_rows[name], strict=True)):
                raise BenchError(f"{peer} gives {name} other boxes than we do")

    def reset() -> None:
        for out in (ours, theirs):
            shutil.rmtree(out, ignore_errors=True)

    run_peer = datumaro if peer == "Datumaro" else partial(peer_script, "supervision_convert.py")
    return Contest(
        ours=blindspot("convert", folder / "coco", "--to", "yolo", "--out", ours),
        peer=run_peer(folder / "coco", theirs),
        check=check,
        reset=reset,
    )


ROWS = [
    Row(f"convert/{peer.lower()}", peer, target=10, turns=1, prepare=partial(prepare, 100_000, peer))
    for peer in ("supervision", "Datumaro")
]
