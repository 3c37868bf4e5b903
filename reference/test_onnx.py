"""ONNX files: others' against the code that they came from, and ours in ONNX Runtime for Python."""

import json
import shutil

import cv2
import numpy as np
import onnx
import pytest
import timm
import torch
import torchvision
import transformers
from safetensors.torch import save_file
from test_detector import CLASSES, settled, under_our_names
from ultralytics import YOLO
from ultralytics.nn.tasks import DetectionModel

NAMES = ["car", "bus", "van", "men's bike", "truck"]

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture
def image(tmp_path):
    """Blotches, in a size that no stride divides."""
    torch.manual_seed(0)
    blotches = np.random.default_rng(0).integers(256, size=(12, 20, 3), dtype=np.uint8)
    path = tmp_path / "image.png"
    cv2.imwrite(path, cv2.resize(blotches, (301, 177)))
    return path


def as_tensor(image):
    return torch.from_numpy(cv2.imread(image, cv2.IMREAD_COLOR_RGB)).permute(2, 0, 1)[None] / 255


@pytest.fixture
def predict(blindspot, image):
    """Rows of class, score and corners."""

    def call(model, min_score=0.001):
        found = blindspot("predict", model, image, "--min-score", min_score, "--json")
        return [
            (box["class"], box["score"], *box["bbox"][:2], *np.add(box["bbox"][:2], box["bbox"][2:]))
            for box in found
        ]

    return call


def rows(names, labels, scores, boxes):
    boxes = np.clip(np.asarray(boxes), 0, [301, 177, 301, 177])
    found = [
        (names[int(label)], float(score), *box)
        for label, score, box in zip(labels, scores, boxes, strict=True)
    ]
    return [row for row in found if row[4] > row[2] and row[5] > row[3]]


def assert_same_boxes(got, expected, pixels):
    """The best fifty of each are among the other's. Further down, rounding can change what is suppressed."""
    assert len(expected) >= 5
    for some, others in ((got, expected), (expected, got)):
        for name, score, *box in sorted(some, key=lambda row: -row[1])[:50]:
            assert any(
                name == other[0]
                and abs(score - other[1]) < 1e-4
                and np.abs(np.subtract(box, other[2:])).max() < pixels
                for other in others
            ), (name, score, box)


def lively(model, image):
    """Random weights whose scores differ from place to place."""
    settled(model, torch.nn.functional.interpolate(as_tensor(image), (128, 192)))
    for name, parameter in model.named_parameters():
        if parameter.shape[0] == CLASSES:
            torch.nn.init.normal_(parameter, *((-3, 0.1) if name.endswith("bias") else (0, 0.5)))
    return model


@pytest.mark.parametrize(
    "options", [{}, {"dynamic": True}, {"nms": True, "conf": 0.01}, {"batch": 2}], ids=str
)
def test_ultralytics(predict, image, tmp_path, options):
    yolo = YOLO("yolov8n.yaml")
    yolo.model = lively(DetectionModel("yolov8n.yaml", nc=CLASSES, verbose=False), image)
    yolo.model.names, yolo.model.task = dict(enumerate(NAMES)), "detect"
    yolo.model.args, yolo.model.pt_path = {"imgsz": 128, "data": ""}, tmp_path / "yolo.pt"
    file = yolo.export(format="onnx", imgsz=128, simplify=False, **options)

    sources = [image] * options.get("batch", 1)
    boxes = YOLO(file).predict(sources, conf=0.01, imgsz=128, verbose=False)[0].boxes
    # Ultralytics scales boxes back by the ratio that it asked for, not by the one that whole pixels gave.
    assert_same_boxes(predict(file, 0.01), rows(NAMES, boxes.cls, boxes.conf, boxes.xyxy), pixels=1)


def test_torchvision(predict, image, tmp_path):
    model = torchvision.models.detection.fasterrcnn_mobilenet_v3_large_320_fpn(
        weights_backbone=None, num_classes=CLASSES + 1, min_size=128, rpn_post_nms_top_n_test=20
    )
    settled(model.backbone, as_tensor(image))
    file = tmp_path / "model.onnx"
    torch.onnx.export(
        model.eval(),
        ([as_tensor(image)[0]],),
        file,
        dynamo=False,
        input_names=["image"],
        dynamic_axes={"image": [1, 2]},
    )
    names = dict(enumerate(NAMES, 1))
    (tmp_path / "model.onnx.yaml").write_text(f"names: {names}")

    with torch.no_grad():
        found = model(as_tensor(image))[0]
    assert_same_boxes(
        predict(file), rows(names, found["labels"], found["scores"], found["boxes"]), pixels=0.01
    )


def test_detr(predict, image, tmp_path):
    backbone = transformers.ResNetConfig(
        embedding_size=8, hidden_sizes=[8, 16], depths=[1, 1], out_features=["stage2"]
    )
    config = transformers.DetrConfig(
        backbone_config=backbone,
        id2label=dict(enumerate(NAMES)),
        d_model=32,
        encoder_layers=1,
        decoder_layers=1,
        encoder_ffn_dim=32,
        decoder_ffn_dim=32,
        num_queries=20,
        init_std=0.2,
    )
    model = transformers.DetrForObjectDetection(config).eval()
    processor = transformers.DetrImageProcessor(size={"shortest_edge": 96, "longest_edge": 200})
    config.save_pretrained(tmp_path)
    processor.save_pretrained(tmp_path)
    inputs = processor(cv2.imread(image, cv2.IMREAD_COLOR_RGB), return_tensors="pt")
    torch.onnx.export(
        model,
        (inputs["pixel_values"], inputs["pixel_mask"]),
        tmp_path / "model.onnx",
        dynamo=False,
        input_names=["pixel_values", "pixel_mask"],
        output_names=["logits", "pred_boxes"],
        dynamic_axes={"pixel_values": [2, 3], "pixel_mask": [1, 2]},
    )

    with torch.no_grad():
        found = processor.post_process_object_detection(model(**inputs), 0.001, [(177, 301)])[0]
    expected = rows(NAMES, found["labels"], found["scores"], found["boxes"])
    assert_same_boxes(predict(tmp_path / "model.onnx"), expected, pixels=0.05)


@pytest.fixture
def check_export(blindspot, predict, listing, image, tmp_path):
    manual = {}
    exec(listing("detect.py"), manual)

    def call(detector):
        file = tmp_path / "exported.onnx"
        blindspot("export", detector, "--onnx", file)
        onnx.checker.check_model(file, full_check=True)
        expected = predict(detector)
        assert_same_boxes(rows(*manual["detect"](file, image)), expected, pixels=0.01)
        assert_same_boxes(predict(file), expected, pixels=0.01)
        onnx.utils.extract_model(file, tmp_path / "raw.onnx", ["images"], ["anchor_boxes", "anchor_scores"])

    return call


@pytest.mark.parametrize("shape", ["yolov8n", "yolo11n", "yolo11m"])
def test_export_of_a_yolo_shape(check_export, image, tmp_path, shape):
    model = lively(DetectionModel(f"{shape}.yaml", nc=CLASSES, verbose=False), image)
    about = {"format": 1, "architecture": shape, "classes": NAMES, "size": 200}
    tensors = {name: tensor.contiguous() for name, tensor in under_our_names(model)}
    save_file(tensors, tmp_path / "detector.safetensors", {"blindspot.detector": json.dumps(about)})
    check_export(tmp_path)


@pytest.mark.parametrize("name, side", [("resnet18", 0.2), ("resnet50", 0.9)], ids=["shallow", "deep"])
def test_export_of_a_resnet(blindspot, check_export, image, tmp_path, name, side):
    backbone = settled(timm.create_model(name), as_tensor(image))
    (tmp_path / name).mkdir()
    save_file(backbone.state_dict(), tmp_path / name / "model.safetensors")
    for split in ("train", "val"):
        for folder in ("images", "labels"):
            (tmp_path / "data" / folder / split).mkdir(parents=True)
        (tmp_path / f"data/labels/{split}/0.txt").write_text(f"0 0.5 0.5 {side} {side}")
    shutil.copy(image, tmp_path / "data/images/val/0.png")
    cv2.imwrite(tmp_path / "data/images/train/0.png", 255 - cv2.imread(image))
    (tmp_path / "data/data.yaml").write_text("{train: images/train, val: images/val, names: [car]}")

    options = ["--model", tmp_path / name, "--size", 200, "--window", 64, "--batch", 1, "--epochs", 1]
    blindspot("train", tmp_path / "data", "--out", tmp_path / "run", *options)
    check_export(tmp_path / "run")
