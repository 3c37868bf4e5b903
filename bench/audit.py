"""Drops or swaps 5% of a validation split's boxes, and compares how well `check` and cleanlab rank the damage
from the same detections. Example: python -m bench.audit data.yaml run/detector.safetensors"""

import argparse
import json
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from cleanlab.object_detection import rank
from sklearn.metrics import average_precision_score

from bench.harness import blindspot, timed

Json = dict[str, Any]
SHARE = 0.05
# cleanlab heeds no detection under 0.95, which few detectors reach. Scores are scaled to put these there.
CUTS = (0.95, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2)


def run(*arguments: object) -> Any:
    return json.loads(timed(blindspot(*arguments, "--json"), Path.cwd())[1])


def corners(box: list[float]) -> list[float]:
    return [box[0], box[1], box[0] + box[2], box[1] + box[3]]


def damaged(coco: Json, rng: random.Random) -> tuple[Json, list[Json]]:
    """The labels with the damage, and what was dropped or swapped."""
    labels = [dict(label) for label in coco["annotations"]]
    errors = rng.sample(labels, round(SHARE * len(labels)))
    for label in errors[::2]:
        others = [c["id"] for c in coco["categories"] if c["id"] != label["category_id"]]
        label["category_id"] = rng.choice(others)
    dropped = {label["id"] for label in errors[1::2]}
    return coco | {"annotations": [label for label in labels if label["id"] not in dropped]}, errors


def cleanlab_scores(coco: Json, detections: list[Json]) -> Iterator[Any]:
    """How suspect each image is, once for each cut."""
    numbers = {category["id"]: number for number, category in enumerate(coco["categories"])}
    labels, found = [], []
    for image in coco["images"]:
        own = [label for label in coco["annotations"] if label["image_id"] == image["id"]]
        boxes = np.array([corners(label["bbox"]) for label in own]).reshape(-1, 4)
        labels.append(
            {"bboxes": boxes, "labels": np.array([numbers[one["category_id"]] for one in own], int)}
        )
        found.append([one for one in detections if Path(one["file"]).name == image["file_name"]])

    for cut in CUTS:
        predictions = []
        for some in found:
            by_class: Any = np.empty(len(numbers), object)
            for number, category in enumerate(coco["categories"]):
                rows = [
                    [*corners(one["bbox"]), np.interp(one["score"], [0, cut, 1], [0, 0.95, 1])]
                    for one in some
                    if one["class"] == category["name"] and one["score"] >= cut / 2
                ]
                by_class[number] = np.array(rows).reshape(-1, 5)
            predictions.append(by_class)
        yield 1 - rank.get_label_quality_scores(labels, predictions, verbose=False)


def compare(dataset: Path, detections: Path, seeds: int) -> Json:
    """Each one's mean average precision at ranking the damaged images first. `dataset` is a COCO folder that
    holds a validation split alone, and whose labels are changed."""
    file = dataset / "annotations" / "instances_val.json"
    whole = json.loads(file.read_text())
    ours, theirs, chance = [], [], []
    for seed in range(seeds):
        coco, errors = damaged(whole, random.Random(seed))
        file.write_text(json.dumps(coco))
        truth = [any(error["image_id"] == image["id"] for error in errors) for image in coco["images"]]
        suspects = run("check", dataset, "--split", "val", "--detections", detections)["audit"]
        worst = {Path(suspect["file"]).name: suspect["score"] for suspect in reversed(suspects)}
        ours.append(average_precision_score(truth, [worst.get(i["file_name"], 0) for i in coco["images"]]))
        scores = cleanlab_scores(coco, json.loads(detections.read_text()))
        theirs.append([average_precision_score(truth, some) for some in scores])
        chance.append(np.mean(truth))
    by_cut = np.mean(theirs, axis=0)
    return {"ours": np.mean(ours), "cleanlab": by_cut[0], "tuned": by_cut.max(), "chance": np.mean(chance)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.audit", description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("detector", type=Path)
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="blindspot-bench-") as name:
        dataset, detections = Path(name) / "coco", Path(name) / "detections.json"
        run("convert", arguments.data, "--to", "coco", "--out", dataset)
        for split in ("train", "test"):
            (dataset / "annotations" / f"instances_{split}.json").unlink(missing_ok=True)
        found = run("predict", arguments.detector, dataset / "images" / "val", "--min-score", 0.02)
        detections.write_text(json.dumps(found))
        print(json.dumps(compare(dataset, detections, arguments.seeds), indent=2))


if __name__ == "__main__":
    main()
