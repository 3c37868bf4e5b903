"""`predict` on a folder. The peer on a CPU is ONNX Runtime from Python, which beats Ultralytics there."""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path

from bench.harness import BenchError, Contest, blindspot, peer_script, row_on
from bench.training import copy_highway
from bench.yolo_names import under_our_names

HEIGHT, WIDTH = 480, 640


def write_models(images: Path, folder: Path) -> None:
    """One YOLO11n in both forms. Its weights are random, and set to find some boxes in these images."""
    import torch
    from safetensors.torch import save_file
    from torchvision.io import decode_image
    from ultralytics import YOLO

    torch.manual_seed(0)
    yolo = YOLO("yolo11n.yaml")
    model = yolo.model
    files = sorted(images.iterdir())
    batch = torch.stack([decode_image(str(file)) for file in files[:: len(files) // 10]]) / 255
    for module in model.modules():
        if isinstance(module, torch.nn.BatchNorm2d):
            module.momentum = 1.0
            module.weight.data.fill_(0.3)  # Keeps rounding errors from growing layer by layer.
    with torch.no_grad():
        model.train()(batch)
        for tower in model.model[-1].cv3:
            tower[-1].weight *= 30
        logits = model.eval()(batch)[1]["scores"]
        for tower in model.model[-1].cv3:
            tower[-1].bias -= logits.flatten().topk(100 * len(batch)).values[-1] + 1.1

    about = {"format": 1, "architecture": "yolo11n", "classes": [str(i) for i in range(80)], "size": WIDTH}
    tensors = {name: tensor.contiguous() for name, tensor in under_our_names(model)}
    save_file(tensors, folder / "model.safetensors", {"blindspot.detector": json.dumps(about)})
    yolo.save(folder / "model.pt")


def prepare(count: int, device: str, folder: Path) -> Contest:
    images = copy_highway(count, 1, folder).parent / "train" / "images"
    with redirect_stdout(sys.stderr):
        from ultralytics import YOLO  # Its log keeps the stream that it finds now.

        write_models(images, folder)
        if device == "cpu":
            YOLO(folder / "model.pt").export(format="onnx", imgsz=(HEIGHT, WIDTH), simplify=False)

    def check(our_output: str, peer_output: str) -> None:
        ours, peer = len(json.loads(our_output)), len(json.loads(peer_output))
        if peer == 0 or abs(ours - peer) > 0.05 * peer:
            raise BenchError(f"we find {ours} boxes, and the peer {peer}")

    return Contest(
        ours=blindspot("predict", folder / "model.safetensors", images, "--device", device, "--json"),
        peer=peer_script("onnxruntime_predict.py", folder / "model.onnx", images)
        if device == "cpu"
        else peer_script("ultralytics_predict.py", folder / "model.pt", images, device),
        check=check,
    )


ROWS = [
    *(row_on("cpu", f"predict/{count}", "ONNX Runtime", 2, 3, prepare, count) for count in (20, 200)),
    *(row_on("cuda", f"predict/{count}", "Ultralytics", 2, 1, prepare, count) for count in (200, 4000)),
]
