"""Other tools read what `convert` writes, and agree with it on what an image file shows."""

import json
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageOps
from pycocotools.coco import COCO
from supervision import DetectionDataset
from ultralytics.data.dataset import YOLODataset
from ultralytics.data.utils import check_det_dataset

ORIENTATION = 274


def bccd_val_boxes(bccd):
    """By image stem, the class and corners of each box that has an area."""
    boxes = {}
    for stem in (bccd / "ImageSets/Main/val.txt").read_text().split():
        boxes[stem] = []
        for node in ElementTree.parse(bccd / f"Annotations/{stem}.xml").iter("object"):
            corners = [int(node.findtext(f"bndbox/{side}")) for side in ("xmin", "ymin", "xmax", "ymax")]
            if corners[0] < corners[2]:
                boxes[stem].append((node.findtext("name"), *corners))
    return {stem: sorted(found) for stem, found in boxes.items()}


def test_pycocotools_reads_our_coco(blindspot, shared, tmp_path):
    blindspot("convert", shared("data/bccd"), "--to", "coco", "--out", tmp_path)
    coco = COCO(tmp_path / "annotations/instances_val.json")
    found = {}
    for number, image in coco.imgs.items():
        assert Image.open(tmp_path / "images/val" / image["file_name"]).size == (
            image["width"],
            image["height"],
        )
        boxes = [(coco.cats[one["category_id"]]["name"], *one["bbox"]) for one in coco.imgToAnns[number]]
        found[image["file_name"][:-4]] = sorted((name, x, y, x + w, y + h) for name, x, y, w, h in boxes)
    assert found == bccd_val_boxes(shared("data/bccd"))


def test_ultralytics_reads_our_yolo_after_a_move(blindspot, shared, tmp_path):
    blindspot("convert", shared("data/bccd"), "--to", "yolo", "--out", tmp_path / "first")
    data = check_det_dataset(str((tmp_path / "first").rename(tmp_path / "moved") / "data.yaml"))
    found = {}
    for label in YOLODataset(data["val"], data=data, augment=False).labels:
        centres, sizes = np.split(label["bboxes"] * np.tile(label["shape"][::-1], 2), 2, axis=1)
        corners = np.hstack([centres - sizes / 2, centres + sizes / 2]).round().tolist()
        names = [data["names"][int(number)] for number in label["cls"][:, 0]]
        stem = label["im_file"].rsplit("/", 1)[1][:-4]
        found[stem] = sorted((name, *box) for name, box in zip(names, corners, strict=True))
    assert found == bccd_val_boxes(shared("data/bccd"))


@pytest.mark.parametrize(
    ("target", "read", "paths", "origin"),
    [
        ("yolo", DetectionDataset.from_yolo, ["images/val", "labels/val", "data.yaml"], 0),
        ("coco", DetectionDataset.from_coco, ["images/val", "annotations/instances_val.json"], 0),
        # supervision takes VOC's numbers for pixels counted from 1, and we for edges counted from 0.
        ("voc", DetectionDataset.from_pascal_voc, ["JPEGImages", "Annotations"], [1, 1, 0, 0]),
    ],
)
def test_supervision_reads_what_we_write(blindspot, shared, tmp_path, target, read, paths, origin):
    blindspot("convert", shared("data/bccd"), "--to", target, "--out", tmp_path)
    dataset = read(*(str(tmp_path / path) for path in paths))
    found = {}
    for path, boxes in dataset.annotations.items():
        names = [dataset.classes[number] for number in boxes.class_id]
        corners = (boxes.xyxy + origin).round().tolist()
        found[path.rsplit("/", 1)[1][:-4]] = sorted((n, *box) for n, box in zip(names, corners, strict=True))
    wanted = bccd_val_boxes(shared("data/bccd"))
    assert {stem: found.get(stem) for stem in wanted} == wanted


def test_real_coco_keeps_its_ids_crowds_polygons_and_masks(blindspot, shared, tmp_path):
    source = shared("data/coco-parity/instances_val2014_100.json")
    blindspot("convert", source, "--to", "coco", "--out", tmp_path)
    before, after = COCO(source), COCO(next(tmp_path.glob("annotations/*.json")))
    assert {n: c["name"] for n, c in after.cats.items()} == {n: c["name"] for n, c in before.cats.items()}
    assert after.imgs.keys() == before.imgs.keys()
    for number in before.imgs:
        for old, new in zip(before.imgToAnns[number], after.imgToAnns[number], strict=True):
            assert new["bbox"] == pytest.approx(old["bbox"], abs=0.02)
            for key in ("category_id", "area", "iscrowd", "segmentation"):
                assert new[key] == old[key]


def saved_in_every_way(folder):
    """Saves one picture with four unlike quarters. Returns, by file stem, the upright pixels."""
    quarters = np.array([[[0, 0, 0], [250, 250, 250]], [[60, 60, 60], [180, 180, 180]]], np.uint8)
    picture = Image.fromarray(quarters).resize((64, 32), Image.Resampling.NEAREST)
    upright = {}

    def save(name, image, shown=picture, **options):
        image.save(folder / name, **options)
        upright[name.split(".")[0]] = np.asarray(shown)

    for kind in ("jpg", "png", "webp", "tif"):
        for orientation in range(1, 9):
            turned = picture.copy()
            exif = turned.getexif()
            exif[ORIENTATION] = orientation
            save(f"{kind}{orientation}.{kind}", picture, ImageOps.exif_transpose(turned), exif=exif)
    for kind in ("png", "tif"):
        save(f"deep-{kind}.{kind}", Image.fromarray(np.asarray(picture.convert("L"), np.uint16) * 257))
        for mode in ("L", "RGBA", "P"):
            save(f"{mode}-{kind}.{kind}", picture.convert(mode, palette=Image.Palette.ADAPTIVE))
    save("plain.bmp", picture)
    save("lossy.webp", picture)
    save("lossless.webp", picture, lossless=True)
    save("progressive.jpg", picture, progressive=True)
    save("cmyk.jpg", picture.convert("CMYK"))
    return upright


def test_images_have_the_size_and_pixels_that_pillow_sees(blindspot, tmp_path):
    upright = saved_in_every_way(tmp_path)
    files = sorted(path.name for path in tmp_path.iterdir())
    # A crowd makes `convert` decode each image, to paint it out.
    crowd = {"category_id": 1, "bbox": [0, 0, 1, 1], "iscrowd": 1}
    labels = {
        "images": [{"id": name, "file_name": name} for name in files],
        "annotations": [{"image_id": name, **crowd} for name in files],
        "categories": [{"id": 1, "name": "crowd"}],
    }
    (tmp_path / "labels.json").write_text(json.dumps(labels))
    blindspot("convert", tmp_path, "--to", "voc", "--out", tmp_path / "out")
    for name in files:
        stem = name.split(".")[0]
        size = ElementTree.parse(tmp_path / f"out/Annotations/{stem}.xml").find("size")
        assert (int(size.findtext("height")), int(size.findtext("width"))) == upright[stem].shape[:2], name
        pixels = np.asarray(Image.open(tmp_path / "out/JPEGImages" / name), int)
        assert np.abs(pixels - upright[stem]).mean() < 5, name


@pytest.mark.parametrize("orientation", [5, 6, 7, 8])
def test_boxes_drawn_before_the_exif_turn_follow_it(blindspot, tmp_path, orientation):
    picture = Image.new("L", (64, 32))
    picture.paste(255, (4, 6, 20, 12))
    picture.getexif()[ORIENTATION] = orientation
    picture.save(tmp_path / "a.png", exif=picture.getexif())
    labels = {
        "images": [{"id": 1, "file_name": "a.png", "width": 64, "height": 32}],
        "annotations": [{"image_id": 1, "category_id": 1, "bbox": [4, 6, 16, 6]}],
        "categories": [{"id": 1, "name": "patch"}],
    }
    (tmp_path / "labels.json").write_text(json.dumps(labels))
    blindspot("convert", tmp_path, "--to", "coco", "--out", tmp_path / "out")
    x, y, width, height = COCO(tmp_path / "out/annotations/instances_train.json").anns[1]["bbox"]
    assert (x, y, x + width, y + height) == ImageOps.exif_transpose(picture).getbbox()
