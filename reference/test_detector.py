"""The detector against Ultralytics' loss and YOLO shapes, and timm's ResNets."""

import pytest
import timm
import torch
from safetensors.torch import load_file, save_file
from ultralytics.cfg import get_cfg
from ultralytics.nn.tasks import DetectionModel
from ultralytics.utils.loss import v8DetectionLoss
from ultralytics.utils.ops import xyxy2xywhn

from bench.yolo_names import under_our_names

CLASSES = 5
HEIGHT, WIDTH = 160, 224


@pytest.fixture
def ours(probe, tmp_path):
    def call(task, tensors):
        save_file({name: value.detach().contiguous() for name, value in tensors.items()}, tmp_path / "in")
        probe("detector", task, tmp_path / "in", tmp_path / "out")
        return load_file(tmp_path / "out")

    return call


@pytest.fixture(scope="module")
def criterion():
    model = DetectionModel("yolov8n.yaml", nc=CLASSES, verbose=False)
    model.args = get_cfg()
    return v8DetectionLoss(model)


def their_loss(criterion, sides, logits, labels):
    feats = [torch.empty(len(sides), 1, HEIGHT // stride, WIDTH // stride) for stride in (8, 16, 32)]
    boxes = xyxy2xywhn(labels[:, 2:], WIDTH, HEIGHT)
    batch = {"batch_idx": labels[:, 0], "cls": labels[:, 1], "bboxes": boxes}
    return criterion({"boxes": sides.mT, "scores": logits.mT, "feats": feats}, batch)[0] / len(sides)


def random_labels(counts):
    """Boxes from 3 to 110 pixels, which often overlap."""
    images = torch.arange(len(counts)).repeat_interleave(torch.tensor(counts))[:, None]
    sizes = 3 * 36 ** torch.rand(len(images), 1) * (0.6 + 0.4 * torch.rand(len(images), 2))
    corners = torch.rand(len(images), 2) * (torch.tensor([WIDTH, HEIGHT]) - sizes)
    return torch.cat([images, torch.randint(CLASSES, images.shape), corners, corners + sizes], 1)


@pytest.mark.parametrize("seed, counts", list(enumerate([[1], [0, 0], [3, 0, 12], [40, 25], [7, 7, 7, 7]])))
def test_loss_and_its_gradients(ours, criterion, seed, counts):
    torch.manual_seed(seed)
    anchors = sum(HEIGHT * WIDTH // stride**2 for stride in (8, 16, 32))
    sides = (torch.randn(len(counts), anchors, 64) - 0.5 * torch.arange(16).repeat(4)).requires_grad_()
    logits = (2 * torch.randn(len(counts), anchors, CLASSES) - 4).requires_grad_()
    labels = random_labels(counts)

    got = ours(
        "loss", {"sides": sides, "logits": logits, "labels": labels, "size": torch.tensor([HEIGHT, WIDTH])}
    )
    terms = their_loss(criterion, sides, logits, labels)
    terms.sum().backward()
    torch.testing.assert_close(got["terms"], terms, atol=1e-4, rtol=1e-6)
    torch.testing.assert_close(got["sides"], sides.grad, atol=1e-5, rtol=1e-4)
    torch.testing.assert_close(got["logits"], logits.grad, atol=1e-5, rtol=1e-4)

    for image in range(len(counts)):
        own = labels[labels[:, 0] == image] * torch.tensor([0, 1, 1, 1, 1, 1])
        alone = their_loss(criterion, sides[image, None], logits[image, None], own).sum()
        torch.testing.assert_close(got["per_image"][image], alone, atol=1e-4, rtol=1e-6)


def settled(model, images):
    """Gives the norms random scales and the statistics of a batch, so that no layer's output fades."""
    for module in model.modules():
        if isinstance(module, torch.nn.BatchNorm2d):
            module.momentum = 1
            torch.nn.init.uniform_(module.weight, 0.2, 0.6)
            torch.nn.init.normal_(module.bias, 0.5, 0.2)
    with torch.no_grad():
        model.train()(images)
    return model.eval()


def assert_near(got, expected):
    torch.testing.assert_close(got, expected, atol=1e-4 * expected.abs().max().item(), rtol=0)


@pytest.mark.parametrize("name", ["resnet18", "resnet50"])
def test_backbone(ours, name):
    torch.manual_seed(0)
    images = torch.rand(2, 3, 96, 128)
    model = timm.create_model(name, features_only=True, out_indices=(2, 3, 4))
    mean, deviation = (torch.tensor(model.pretrained_cfg[key]).view(3, 1, 1) for key in ("mean", "std"))
    standardised = (images - mean) / deviation
    settled(model, standardised)

    got = ours("backbone", {**model.state_dict(), "images": images})
    for level, expected in enumerate(model(standardised)):
        assert_near(got[str(level)], expected.detach())


@pytest.mark.parametrize("shape", [family + size for family in ("yolov8", "yolo11") for size in "nsml"])
def test_yolo_shape(ours, shape):
    torch.manual_seed(0)
    images = torch.rand(2, 3, 96, 128)
    model = settled(DetectionModel(f"{shape}.yaml", nc=CLASSES, verbose=False), images)

    got = ours(shape, {**dict(under_our_names(model)), "images": images})
    with torch.no_grad():
        expected = model(images)[1]
    assert got["parameters"] == sum(p.numel() for name, p in model.named_parameters() if ".dfl." not in name)
    assert_near(got["sides"], expected["boxes"].mT)
    assert_near(got["logits"], expected["scores"].mT)
