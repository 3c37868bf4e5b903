"""Times one step of each full-size denoiser beside diffusers, with random weights made on the device.

Example: python -m bench.denoising --device cuda
"""

import argparse
from pathlib import Path

from bench.harness import ROOT, exit_on_error, peer_script, timed

# A model, its images' side, and the rows of a batch. Guidance takes two rows for each image.
CASES = [("sd15", 512, 2), ("sd15", 512, 8), ("klein-4b", 1024, 1), ("flux1-dev", 1024, 1)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", help="sd15, klein-4b or flux1-dev (default: all)")
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--steps", type=int, default=10)
    parser.add_argument("--probe", type=Path, default=ROOT / "build" / "probes" / "diffusion_probe")
    arguments = parser.parse_args()
    for model, side, batch in CASES:
        if arguments.models and model not in arguments.models:
            continue
        case = ROOT / "bench" / "denoisers" / f"{model}.json", arguments.device, side, batch, arguments.steps
        ours = float(timed([arguments.probe.resolve(), "time", *case], ROOT)[1])
        print(f"{model:<10} {side:4} px, batch {batch}  ours {ours:7.4f} s", end="", flush=True)
        peer = float(timed(peer_script("diffusers_step.py", *case), ROOT)[1])
        print(f"  diffusers {peer:7.4f} s  {peer / ours:5.2f}×", flush=True)


if __name__ == "__main__":
    exit_on_error(main)
