"""`eval` beside hotcoco, on seeded data with the shape of COCO's validation set."""

import json
import random
from functools import partial
from pathlib import Path
from typing import Any

from bench.harness import BenchError, Contest, Row, blindspot, peer_script

IMAGES = 5_000
OBJECTS = 36_000
CLASSES = range(1, 81)
FIGURES = "AP AP50 AP75 APs APm APl AR1 AR10 AR100 ARs ARm ARl".split()


def random_box(rng: random.Random) -> list[float]:
    side = 8 * 40 ** rng.random()
    width, height = side * rng.uniform(0.6, 1.4), side * rng.uniform(0.6, 1.4)
    return [round(v, 2) for v in (rng.uniform(0, 640 - width), rng.uniform(0, 480 - height), width, height)]


def make_labels(rng: random.Random) -> list[dict[str, Any]]:
    labels = []
    for number, category in enumerate(rng.choices(CLASSES, [1 / c for c in CLASSES], k=OBJECTS)):
        box = random_box(rng)
        labels.append(
            {
                "id": number + 1,
                "image_id": rng.randint(1, IMAGES),
                "category_id": category,
                "bbox": box,
                "area": round(box[2] * box[3], 2),
                "iscrowd": int(rng.random() < 0.01),
            }
        )
    return labels


def make_detections(rng: random.Random, labels: list[dict[str, Any]], count: int) -> list[dict[str, Any]]:
    """About one for each object lies near it; the rest are low-scored guesses in the same images."""
    detections = []
    for label in rng.choices(labels, k=count):
        x, y, width, height = label["bbox"]
        if rng.random() < 0.8 * len(labels) / count:
            box = [round(v + rng.gauss(0, 0.06) * min(width, height), 2) for v in (x, y, width, height)]
            category, score = label["category_id"], rng.uniform(0.2, 1)
        else:
            box = random_box(rng)
            category, score = rng.choice([label["category_id"], rng.choice(CLASSES)]), rng.random() ** 3 / 2
        detections.append(
            {"image_id": label["image_id"], "category_id": category, "bbox": box, "score": round(score, 5)}
        )
    return sorted(detections, key=lambda detection: detection["image_id"])


def check(our_output: str, peer_output: str) -> None:
    ours = json.loads(our_output)
    for name, theirs in zip(FIGURES, json.loads(peer_output.splitlines()[-1]), strict=True):
        if abs(ours[name] - theirs) > 1e-9:
            raise BenchError(f"{name} is {ours[name]} for us and {theirs} for hotcoco")


def prepare(count: int, folder: Path) -> Contest:
    rng = random.Random(0)
    labels = make_labels(rng)
    images = [
        {"id": i, "file_name": f"{i:012}.jpg", "width": 640, "height": 480} for i in range(1, IMAGES + 1)
    ]
    categories = [{"id": i, "name": f"class {i}"} for i in CLASSES]
    truth, found = folder / "truth.json", folder / "found.json"
    truth.write_text(json.dumps({"images": images, "annotations": labels, "categories": categories}))
    found.write_text(json.dumps(make_detections(rng, labels, count)))
    return Contest(
        ours=blindspot("eval", truth, "--detections", found, "--json"),
        peer=peer_script("hotcoco_eval.py", truth, found),
        check=check,
    )


ROWS = [
    Row(f"eval/{n}k", "hotcoco", target=2, turns=9, prepare=partial(prepare, 1000 * n)) for n in (35, 500)
]
