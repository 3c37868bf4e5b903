"""Makes one image with diffusers, and prints its path. Arguments: PROMPT MODEL SIDE STEPS DEVICE OUT"""

import sys

import torch
from diffusers import StableDiffusionPipeline


def main(prompt: str, model: str, side: str, steps: str, device: str, out: str) -> None:
    dtype = torch.float32 if device == "cpu" else torch.float16
    pipeline = StableDiffusionPipeline.from_pretrained(model, torch_dtype=dtype).to(device)
    for network in pipeline.unet, pipeline.vae:
        network.to(memory_format=torch.channels_last)
    noise = torch.randn(1, 4, int(side) // 8, int(side) // 8, generator=torch.Generator().manual_seed(0))
    pipeline(prompt, int(side), int(side), int(steps), latents=noise.to(dtype)).images[0].save(out)
    print(out)


if __name__ == "__main__":
    main(*sys.argv[1:])
