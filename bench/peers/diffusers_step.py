"""Prints the seconds of one step of a denoiser with random weights: the twin of `diffusion_probe time`.

Arguments: CONFIG DEVICE SIDE BATCH STEPS
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import diffusers
import torch


def inputs(kind: str, config: Any, side: int, batch: int, like: Any) -> dict[str, Any]:
    def random(*shape: int) -> Any:
        return like.new_empty(batch, *shape).uniform_(-0.02, 0.02)

    if kind == "UNet2DConditionModel":
        return {
            "sample": random(config.in_channels, side // 8, side // 8),
            "timestep": like.new_full([batch], 500),
            "encoder_hidden_states": random(77, config.cross_attention_dim),
        }
    cells, axes = side // 16, len(config.axes_dims_rope)
    places = like.new_zeros(cells * cells, axes)
    places[:, 1:3] = torch.cartesian_prod(torch.arange(cells), torch.arange(cells))
    given = {
        "hidden_states": random(cells * cells, config.in_channels),
        "encoder_hidden_states": random(512, config.joint_attention_dim),
        "timestep": like.new_full([batch], 0.5),
        "guidance": like.new_ones(batch) if config.guidance_embeds else None,
        "img_ids": places,
        "txt_ids": like.new_zeros(512, axes),
    }
    if kind == "FluxTransformer2DModel":
        given["pooled_projections"] = random(config.pooled_projection_dim)
    return given


def main(file: str, device: str, side: int, batch: int, steps: int) -> None:
    settings = json.loads(Path(file).read_text())
    kind = settings["_class_name"]
    half = torch.float16 if kind == "UNet2DConditionModel" else torch.bfloat16
    with torch.device("meta"):
        model = getattr(diffusers, kind).from_config(settings)
    model = model.to(torch.float32 if device == "cpu" else half).to_empty(device=device).eval()
    for weight in model.parameters():
        weight.uniform_(-0.02, 0.02)
    model = model.to(memory_format=torch.channels_last)
    given = inputs(kind, model.config, side, batch, next(model.parameters()))

    def seconds_of(count: int) -> float:
        start = time.perf_counter()
        for _ in range(count):
            answer = model(**given).sample
        assert answer.isfinite().all()
        return time.perf_counter() - start

    seconds_of(1 if device == "cpu" else 3)
    print(seconds_of(steps) / steps)


if __name__ == "__main__":
    with torch.inference_mode():
        main(sys.argv[1], sys.argv[2], *map(int, sys.argv[3:]))
