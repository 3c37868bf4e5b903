"""Trains YOLO11n from random weights with Ultralytics, as fast as its settings allow on a CPU."""

import os
import sys
from pathlib import Path

# Left alone, Ultralytics keeps one core idle. This must be set before torch loads.
THREADS = len(os.sched_getaffinity(0))
os.environ["OMP_NUM_THREADS"] = str(THREADS)


def main(data: str, size: str, batch: str, epochs: str, out: str) -> None:
    import torch
    from ultralytics import YOLO
    from ultralytics.utils import USER_CONFIG_DIR

    # Even offline it would download this font, which only its plots use.
    (USER_CONFIG_DIR / "Arial.ttf").touch()
    model = YOLO("yolo11n.yaml")
    model.add_callback("on_pretrain_routine_start", lambda _: torch.set_num_threads(THREADS))
    model.train(
        data=data,
        imgsz=int(size),
        batch=int(batch),
        epochs=int(epochs),
        project=Path(out).parent,
        name=Path(out).name,
        device="cpu",
        pretrained=False,
        cache="ram",
        amp=False,
        deterministic=False,
        val=False,  # It still validates after the last epoch.
        plots=False,
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
