"""Makes one image with diffusers on a CPU, and prints its path. Arguments: PROMPT MODEL SIDE STEPS OUT"""

import sys

import torch
from diffusers import StableDiffusionPipeline


def main(prompt: str, model: str, side: str, steps: str, out: str) -> None:
    pipeline = StableDiffusionPipeline.from_pretrained(model)
    for network in pipeline.unet, pipeline.vae:
        network.to(memory_format=torch.channels_last)
    seeded = torch.Generator().manual_seed(0)
    pipeline(prompt, int(side), int(side), int(steps), generator=seeded).images[0].save(out)
    print(out)


if __name__ == "__main__":
    main(*sys.argv[1:])
