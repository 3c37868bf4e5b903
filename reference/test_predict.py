"""`predict` on video, and the audit that `check` makes of a detector's boxes."""

import json

import av
import pytest
from PIL import Image


@pytest.fixture(scope="module")
def detector(blindspot, shapes, tmp_path_factory):
    out = tmp_path_factory.mktemp("detector")
    blindspot("train", shapes, "--out", out, *"--model yolo11n --size 64 --epochs 1 --threads 1".split())
    return out


def test_a_frame_has_the_boxes_of_the_same_image(blindspot, detector, shapes, tmp_path):
    with av.open(tmp_path / "clip.mkv", "w") as file:
        stream = file.add_stream("ffv1", width=96, height=96, pix_fmt="bgr0")
        for number in range(3):
            picture = Image.open(shapes / f"{number}.jpg")
            file.mux(stream.encode(av.VideoFrame.from_image(picture)))
        file.mux(stream.encode())
    picture.save(tmp_path / "last.png")

    found = blindspot("predict", detector, tmp_path, "--every", 2, "--min-score", 0, "--json")
    by_frame = {}
    for box in found:
        by_frame.setdefault(box.get("frame"), []).append((box["class"], box["bbox"], box["score"]))
    assert list(by_frame) == [0, 2, None]
    assert by_frame[2] == by_frame[None] != by_frame[0]


def test_the_audit_ranks_and_draws_what_was_damaged(blindspot, shapes, tmp_path):
    boxes = []
    for number in range(40):
        label, x, y, width, height = map(float, (shapes / f"{number}.txt").read_text().split())
        box = [96 * (x - width / 2), 96 * (y - height / 2), 96 * width, 96 * height]
        boxes.append({"file": f"{number}.jpg", "class": ["square", "disc"][int(label)], "bbox": box})
    boxes[7]["class"] = "square"
    boxes = [box | {"score": 0.9} for box in boxes] + [boxes[4] | {"bbox": [88, 88, 8, 8], "score": 0.5}]
    (tmp_path / "boxes.json").write_text(json.dumps(boxes))

    arguments = ["--detections", tmp_path / "boxes.json", "--split", "train", "--draw", tmp_path / "doubts"]
    audit = blindspot("check", shapes, *arguments, "--json")["audit"]
    assert [(one["kind"], one["file"]) for one in audit] == [
        ("swapped", str(shapes / "7.jpg")),
        ("missing", str(shapes / "4.jpg")),
    ]
    assert Image.open(tmp_path / "doubts/001-002.jpg").width > 800
