"""Saves a Stable Diffusion 1.5 with random weights, around the U-Net of a config. Arguments: CONFIG OUT"""

import json
import string
import sys
from pathlib import Path

import diffusers
import torch
import transformers


def main(config: str, out: str) -> None:
    torch.manual_seed(0)
    unet = diffusers.UNet2DConditionModel.from_config(json.loads(Path(config).read_text()))
    letters = [letter + end for end in ("", "</w>") for letter in string.ascii_lowercase]
    tokens = {token: i for i, token in enumerate([*letters, "<|startoftext|>", "<|endoftext|>"])}
    width = unet.config.cross_attention_dim
    text = transformers.CLIPTextConfig(hidden_size=width, intermediate_size=4 * width, num_attention_heads=12)
    diffusers.StableDiffusionPipeline(
        unet=unet,
        vae=diffusers.AutoencoderKL(
            block_out_channels=[128, 256, 512, 512],
            down_block_types=["DownEncoderBlock2D"] * 4,
            up_block_types=["UpDecoderBlock2D"] * 4,
            layers_per_block=2,
        ),
        text_encoder=transformers.CLIPTextModel(text),
        tokenizer=transformers.CLIPTokenizer(tokens, [], model_max_length=77),
        scheduler=diffusers.DDIMScheduler(
            beta_start=0.00085,
            beta_end=0.012,
            beta_schedule="scaled_linear",
            clip_sample=False,
            steps_offset=1,
        ),
        safety_checker=None,
        feature_extractor=None,
        requires_safety_checker=False,
    ).save_pretrained(out)


if __name__ == "__main__":
    main(*sys.argv[1:])
