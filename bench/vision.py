"""DINOv2, DETR and SmolVLM beside transformers, on frames of the highway dataset."""

import json
import math
import shutil
from functools import partial
from pathlib import Path

from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

from bench.harness import ROOT, BenchError, Contest, blindspot, peer_script, row_on
from bench.training import HIGHWAY, copy_split

DINOV2 = "facebook/dinov2-small"
DETR = "facebook/detr-resnet-50"
SMOLVLM = "HuggingFaceTB/SmolVLM-256M-Instruct"
QUESTION = "Describe this photo in two short sentences: the place, the time of day and the weather."
peer = partial(peer_script, "transformers_vision.py")


def fetch_inputs(model: str, count: int, folder: Path) -> Path:
    """Returns a folder of frames. The weights are fetched now, so that neither side pays for that."""
    if not HIGHWAY.is_dir():
        raise BenchError(f"this row needs {HIGHWAY}")
    hf_hub_download(model, "model.safetensors")
    copy_split("train", count, folder / "data")
    return folder / "data" / "train" / "images"


def prepare_embed(count: int, device: str, folder: Path) -> Contest:
    """No command only embeds, so the probe stands in for one."""
    images, out = fetch_inputs(DINOV2, count, folder), folder / "rows"

    def check(our_output: str, peer_output: str) -> None:
        if (gap := abs(load_file(out)["rows"] - json.loads(peer_output)).max()) > (
            1e-4 if device == "cpu" else 1e-2
        ):
            raise BenchError(f"the embeddings differ by {gap}")

    return Contest(
        ours=[ROOT / "build/probes/vision_probe", "images", device, DINOV2, out, *sorted(images.iterdir())],
        peer=peer("embed", device, DINOV2, images),
        check=check,
    )


def prepare_label(count: int, device: str, folder: Path) -> Contest:
    images, out = fetch_inputs(DETR, count, folder), folder / "out"

    def check(our_output: str, peer_output: str) -> None:
        # Ours drops boxes that repeat another, so it has fewer.
        theirs = dict(zip(sorted(f.name for f in images.iterdir()), json.loads(peer_output), strict=True))
        coco = json.loads(next((out / "dataset").rglob("*.json")).read_text())
        names = {image["id"]: Path(image["file_name"]).name for image in coco["images"]}
        sure = [label for label in coco["annotations"] if not label["iscrowd"]]
        for label in sure:
            (x, y, width, height), name = label["bbox"], names[label["image_id"]]
            if all(math.dist((x, y, x + width, y + height), box) > 0.1 for box in theirs[name]):
                raise BenchError(f"transformers does not find our box {label['bbox']} in {name}")
        if len(sure) <= sum(map(len, theirs.values())) / 2:
            raise BenchError("we find at most half of transformers' boxes")

    return Contest(
        ours=blindspot("label", images, "--labeller", DETR, "--device", device, "--out", out),
        peer=peer("label", device, DETR, images),
        check=check,
        reset=lambda: shutil.rmtree(out, ignore_errors=True),
    )


def prepare_caption(count: int, device: str, folder: Path) -> Contest:
    images = fetch_inputs(SMOLVLM, count, folder)
    data, question = folder / "data" / "data.yaml", folder / "question.txt"
    data.write_text("train: train/images\nnames: [car, bus, truck]\n")
    question.write_text(QUESTION)

    def check(our_output: str, peer_output: str) -> None:
        # Ours drops an unfinished last sentence. Rounding may turn a near tie between two words.
        ours = [row["caption"] for row in sorted(json.loads(our_output), key=lambda row: row["file"])]
        theirs = [" ".join(text.split()) for text in json.loads(peer_output)]
        same = sum(bool(a) and b.startswith(a) for a, b in zip(ours, theirs, strict=True))
        if same < 0.9 * count:
            raise BenchError(f"only {same} of {count} captions are transformers'")

    options = "--captioner", SMOLVLM, "--template", question, "--device", device, "--json"
    return Contest(
        blindspot("caption", data, *options), peer("caption", device, SMOLVLM, images, QUESTION), check
    )


ROWS = [
    row_on(device, f"{name}/{count}", "transformers", 2, turns, prepare, count)
    for name, prepare, small, large, on_gpu in [
        ("embed", prepare_embed, 16, 256, 2000),
        ("label", prepare_label, 4, 32, 400),
        ("caption", prepare_caption, 2, 16, 128),
    ]
    for device, count, turns in [("cpu", small, 3), ("cpu", large, 1), ("cuda", on_gpu, 1)]
]
