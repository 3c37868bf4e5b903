"""`eval` against pycocotools, Ultralytics and tidecv."""

import contextlib
import copy
import io
import json
import random
from types import SimpleNamespace

import numpy as np
import pytest
from pycocotools import mask
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

FIGURES = "AP AP50 AP75 APs APm APl AR1 AR10 AR100 ARs ARm ARl".split()


def random_case(seed, rough=True):
    """Labels and detections. Rough ones have crowds, stated areas, ties, and boxes on every threshold."""
    rng = random.Random(seed)
    number = rng.randint if rough else rng.uniform
    image_ids = rng.sample(range(1, 1000), rng.randint(5, 40))
    class_ids = rng.sample(range(1, 90), 4)
    labels, detections = [], []

    def box():
        sides = [rng.choice([10, 20, 32, 40, 96, 100, 150]) for _ in range(2)]
        return [number(-1, 12) * 10, number(-1, 12) * 10, *sides]

    def detect(image, category, bbox):
        score = rng.randint(1, 10) / 10 if rough else rng.random()
        detections.append({"image_id": image, "category_id": category, "bbox": bbox, "score": score})

    for image in image_ids:
        for _ in range(rng.choice([0, 1, 5, 20])):
            x, y, width, height = bbox = box()
            category = rng.choice(class_ids[:3])
            area = width * height * (rng.choice([1, 1, 0.6]) if rough else 1)
            crowd = int(rough and rng.random() < 0.1)
            label = {"image_id": image, "category_id": category, "bbox": bbox, "area": area, "iscrowd": crowd}
            labels.append({"id": len(labels) + 1, **label})
            for _ in range(rng.choice([0, 1, 1, 3])):
                guess = category if rng.random() < 0.85 else rng.choice(class_ids)
                detect(image, guess, [x, y, width * number(8, 20) / 20, height])
        for _ in range(rng.choice([0, 0, 3, 10, 250])):
            detect(image, rng.choice([class_ids[0], rng.choice(class_ids)]), box())
    rng.shuffle(detections)
    images = [
        {"id": i, "file_name": f"frame{i * 7 % 1000}.jpg", "width": 256, "height": 256} for i in image_ids
    ]
    categories = [{"id": i, "name": f"class {i}"} for i in class_ids]
    return {"images": images, "categories": categories, "annotations": labels}, detections


@pytest.fixture
def parity_case(shared):
    names = "instances_val2014_100.json", "instances_val2014_fakebbox100_results.json"
    return [json.loads(shared(f"data/coco-parity/{name}").read_text()) for name in names]


@pytest.fixture
def evaluate(blindspot, tmp_path):
    def save(name, content):
        (tmp_path / name).write_text(json.dumps(content))
        return tmp_path / name

    def call(truth, detections, *options, baseline=None):
        if baseline:
            options += "--baseline", save("baseline.json", baseline)
        files = save("truth.json", truth), "--detections", save("found.json", detections)
        return blindspot("eval", *files, *options, "--json")

    return call


def assert_matches_pycocotools(ours, truth, detections):
    with contextlib.redirect_stdout(io.StringIO()):
        coco = COCO()
        coco.dataset = {"info": {}, **copy.deepcopy(truth)}
        coco.createIndex()
        theirs = COCOeval(coco, coco.loadRes(copy.deepcopy(detections)), "bbox")
        theirs.evaluate()
        theirs.accumulate()
        theirs.summarize()
    assert [ours[name] for name in FIGURES] == pytest.approx(theirs.stats, abs=1e-9)
    for place, category in enumerate(theirs.params.catIds):
        expected = theirs.eval["precision"][:, :, place, 0, -1].mean()
        assert ours["classes"][coco.cats[category]["name"]]["AP"] == pytest.approx(expected, abs=1e-9)


def test_real_annotations_match_pycocotools(evaluate, parity_case):
    assert_matches_pycocotools(evaluate(*parity_case), *parity_case)


@pytest.mark.parametrize("seed", range(20))
def test_random_cases_match_pycocotools(evaluate, seed):
    case = random_case(seed)
    assert_matches_pycocotools(evaluate(*case), *case)


def test_sizes_without_objects_are_undefined(evaluate):
    truth, detections = random_case(0)
    truth["annotations"] = [label for label in truth["annotations"] if label["area"] < 1000]
    ours = evaluate(truth, detections)
    assert ours["APl"] == -1
    assert_matches_pycocotools(ours, truth, detections)


def test_boxes_by_name_score_as_boxes_by_id(evaluate):
    truth, detections = random_case(1)
    files = {image["id"]: "photos/" + image["file_name"] for image in truth["images"]}
    named = [
        {
            "file": files[d["image_id"]],
            "class": f"class {d['category_id']}",
            "bbox": d["bbox"],
            "score": d["score"],
        }
        for d in detections
    ]
    assert evaluate(truth, named) == evaluate(truth, detections)


def overlaps(boxes, labels):
    table = mask.iou([b["bbox"] for b in boxes], [b["bbox"] for b in labels], [0] * len(labels))
    return np.reshape(table, (len(boxes), len(labels)))


def without_easy(labels, baseline, detections):
    """The filter of ATES, on one image."""
    easy = set()
    for box, row in zip(baseline, overlaps(baseline, labels), strict=True):
        if labels and box["score"] >= 0.25 and row.max() >= 0.95:
            if labels[row.argmax()]["category_id"] == box["category_id"]:
                easy.add(row.argmax())
    rows = zip(detections, overlaps(detections, labels), strict=True)
    kept = [box for box, row in rows if not (labels and row.max() >= 0.5 and row.argmax() in easy)]
    return [label for place, label in enumerate(labels) if place not in easy], kept


@pytest.mark.parametrize("seed", range(4))
def test_map_without_tp_matches_ultralytics(evaluate, seed):
    import torch
    from ultralytics.engine.validator import BaseValidator
    from ultralytics.utils.metrics import ap_per_class

    truth, detections = random_case(seed, rough=False)
    rng = random.Random(seed)
    exact = [{**label, "score": rng.random()} for label in truth["annotations"][::2]]
    baseline = exact + detections[::3]
    validator = SimpleNamespace(iouv=torch.linspace(0.5, 0.95, 10))
    hits, survivors, hard = [], [], []
    for image in truth["images"]:
        groups = truth["annotations"], baseline, sorted(detections, key=lambda d: -d["score"])
        labels, before, after = ([b for b in group if b["image_id"] == image["id"]] for group in groups)
        labels, after = without_easy(labels, before, after[:300])
        if labels and after:
            classes = (torch.tensor([b["category_id"] for b in group]) for group in (after, labels))
            hits += BaseValidator.match_predictions(
                validator, *classes, torch.tensor(overlaps(after, labels).T)
            ).tolist()
        else:
            hits += [[False] * 10] * len(after)
        survivors += after
        hard += labels
    columns = (survivors, "score"), (survivors, "category_id"), (hard, "category_id")
    expected = ap_per_class(np.array(hits), *(np.array([b[key] for b in group]) for group, key in columns))[5]

    ours = evaluate(truth, detections, baseline=baseline)
    assert ours["easy_objects"] == len(truth["annotations"]) - len(hard) > 0
    assert ours["mAP_without_TP"] == pytest.approx(expected.mean(), abs=1e-9)


# Count and AP50 by kind, from tidecv 1.0.1's fix_main_errors in box mode. It is not installed, because
# it brings a second OpenCV.
TIDECV_ON_PARITY = {
    "classification": (83, 0.22246039744168486),
    "localisation": (1, 0.0022789102370710168),
    "both": (0, 0.0),
    "duplicate": (1, 0.00018972971237033676),
    "background": (0, 0.0),
    "missed": (97, 0.08523573787723365),
}
TIDECV_ON_RANDOM = {
    "classification": (25, 0.016228523907081273),
    "localisation": (233, 0.09993663863682785),
    "both": (209, 0.013967961772621197),
    "duplicate": (57, 0.005476625395713422),
    "background": (354, 0.024225229638261805),
    "missed": (79, 0.034037276607271336),
}


def test_error_kinds_match_tidecv(evaluate, parity_case, tmp_path):
    for case, expected in (parity_case, TIDECV_ON_PARITY), (random_case(0, rough=False), TIDECV_ON_RANDOM):
        ours = evaluate(*case, "--report", tmp_path / "report.html")["errors"]
        for kind, figures in expected.items():
            assert (ours[kind]["count"], ours[kind]["AP50"]) == pytest.approx(figures, abs=1e-9)
