"""Trains with Ultralytics, as fast as its settings allow, and prints the AP on validation.

The model is a YOLO shape from random weights, or "resnet18": YOLO11's head on timm's pretrained ResNet-18.
"""

import os
import sys
from pathlib import Path
from typing import Any

# Left alone, Ultralytics keeps one core idle. This must be set before torch loads.
THREADS = len(os.sched_getaffinity(0))
os.environ["OMP_NUM_THREADS"] = str(THREADS)


RESNET_YAML = """
nc: 3
backbone:
  - [-1, 1, TorchVision, [512, resnet18, null, true, 2, true]]
  - [0, 1, Index, [128, 6]]
  - [0, 1, Index, [256, 7]]
  - [0, 1, Index, [512, 8]]
head:
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 2], 1, Concat, [1]]
  - [-1, 1, C3k2, [128, false]]
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 1], 1, Concat, [1]]
  - [-1, 1, C3k2, [64, false]]
  - [[9, 6, 3], 1, Detect, [nc]]
"""


def load_backbone(trainer: Any) -> None:
    import timm
    from torch import nn

    pretrained = nn.Sequential(*list(timm.create_model("resnet18.a1_in1k", pretrained=True).children())[:-2])
    trainer.model.model[0].m.load_state_dict(pretrained.state_dict())
    trainer.ema.ema.load_state_dict(trainer.model.state_dict())


def main(shape: str, data: str, size: str, batch: str, epochs: str, device: str, out: str) -> None:
    import torch
    from ultralytics import YOLO
    from ultralytics.engine import trainer
    from ultralytics.utils import USER_CONFIG_DIR

    # Even offline it would download this font, which only its plots use.
    (USER_CONFIG_DIR / "Arial.ttf").touch()
    # Its check of mixed precision downloads a model, and is no part of training.
    trainer.check_amp = lambda _: True
    if shape == "resnet18":
        Path("resnet18.yaml").write_text(RESNET_YAML)
    model = YOLO(f"{shape}.yaml")
    if shape == "resnet18":
        model.add_callback("on_train_start", load_backbone)
    model.add_callback("on_pretrain_routine_start", lambda _: torch.set_num_threads(THREADS))
    metrics = model.train(
        data=data,
        imgsz=int(size),
        batch=int(batch),
        epochs=int(epochs),
        project=Path(out).parent,
        name=Path(out).name,
        device=device,
        pretrained=False,
        # In so short a race, its usual step of 64 images would leave it too few steps to learn from.
        nbs=int(batch) if shape == "resnet18" else 64,
        cache="ram",
        amp=device != "cpu",
        deterministic=False,
        val=False,  # It still validates after the last epoch.
        plots=False,
    )
    print(metrics.box.map)


if __name__ == "__main__":
    main(*sys.argv[1:])
