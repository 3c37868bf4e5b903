"""BRISQUE against piq, and a dataset from folders of photos against Ultralytics' loader."""

import importlib
import shutil

import cv2
import piq
import torch
from conftest import ROOT
from ultralytics.data import YOLODataset
from ultralytics.data.utils import check_det_dataset


def write_libsvm(folder, weights, vectors, ranges):
    rows = (
        " ".join([str(w), *(f"{i}:{v}" for i, v in enumerate(row, 1))])
        for w, row in zip(weights, vectors, strict=True)
    )
    (folder / "allmodel").write_text("\n".join(["gamma 0.05", "rho -153.591", "SV", *rows]))
    (folder / "allrange").write_text(
        "\n".join(["x", "-1 1", *(f"{i} {a} {b}" for i, (a, b) in enumerate(ranges, 1))])
    )


def test_brisque_matches_piq(blindspot, shared, tmp_path, monkeypatch):
    """piq downloads its regression, so both sides get OpenCV's support vectors instead."""
    file = cv2.FileStorage(
        str(ROOT / ".env/share/opencv5/quality/brisque_model_live.yml"), cv2.FILE_STORAGE_READ
    )
    model = file.getNode("opencv_ml_svm")
    alpha, rows = model.getNode("decision_functions").at(0).getNode("alpha"), model.getNode("support_vectors")
    weights = [alpha.at(i).real() for i in range(alpha.size())]
    vectors = [[rows.at(i).at(j).real() for j in range(36)] for i in range(rows.size())]
    theirs = importlib.import_module("piq.brisque")
    monkeypatch.setattr(theirs, "load_url", lambda *_, **__: (torch.tensor(weights), torch.tensor(vectors)))
    at_zero, at_one = theirs._scale_features(torch.tensor([[0.0] * 36, [1.0] * 36], dtype=torch.float64))
    ranges = torch.stack([(end - at_zero) / (at_one - at_zero) for end in (-1, 1)], dim=1)
    write_libsvm(tmp_path, weights, vectors, ranges.tolist())

    (tmp_path / "images").mkdir()
    for i, image in enumerate(sorted(shared("data/outpainted/images").iterdir())[:6]):
        cv2.imwrite(
            str(tmp_path / "images" / image.name), cv2.imread(str(image))[: 512 - 37 * i, : 512 - 50 * i]
        )
    verdicts = blindspot("gate", tmp_path / "images", "--gates", "brisque", "--brisque", tmp_path, "--json")
    assert len(verdicts) == 6
    for verdict in verdicts:
        pixels = torch.from_numpy(cv2.imread(verdict["file"], cv2.IMREAD_COLOR_RGB)).permute(2, 0, 1)
        assert abs(verdict["scores"]["brisque"] - piq.brisque(pixels[None] / 255).item()) < 0.1


def test_ultralytics_loads_what_folders_of_photos_become(blindspot, shared, tmp_path):
    for name in "bus", "sedan":
        (tmp_path / "photos" / name).mkdir(parents=True)
        for photo in sorted(shared(f"data/outpainted/photos/{name}").iterdir())[:3]:
            shutil.copy(photo, tmp_path / "photos" / name)
    summary = blindspot("outpaint", tmp_path / "photos", "--out", tmp_path / "run", "--count", 12, "--json")
    assert summary["images"] == 12

    data = check_det_dataset(tmp_path / "run/dataset/data.yaml", autodownload=False)
    assert data["names"] == {0: "bus", 1: "sedan"}
    for split in "train", "val":
        labels = YOLODataset(data[split], data=data, augment=False).labels
        assert sum(len(label["cls"]) > 0 for label in labels) == summary["splits"][split]["images"] > 0
