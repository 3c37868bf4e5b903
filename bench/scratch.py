"""Trains a diffusion model from scratch on the demo's grown dataset, and measures if it follows prompts.

Each prompt's images are judged by their grey level, and by what the demo's detector finds in them.
Example: python -m bench.scratch --out scratch --device cuda
"""

import argparse
import json
import statistics
from collections import Counter
from pathlib import Path
from typing import Any

from PIL import Image, ImageStat

from bench.harness import ROOT, blindspot, exit_on_error, timed

PROMPTS = [
    "2 cars, medium, on the left; well lit.",
    "2 cars, medium, on the right; well lit.",
    "2 cars, medium, on the right; dark.",
    "5 cars, medium, spread out; well lit.",
    "2 trucks, medium, spread out; well lit.",
]
WIDTH, HEIGHT = 256, 192


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True, help="a new folder, or one to go on with")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--steps", type=int, default=4000)
    parser.add_argument("--count", type=int, default=16, help="images of each prompt")
    arguments = parser.parse_args()
    demo, model = arguments.out.resolve() / "demo", arguments.out.resolve() / "model"

    def run(*words: object) -> Any:
        return json.loads(timed(blindspot(*words, "--device", arguments.device, "--json"), ROOT)[1])

    run("demo", "--out", demo)
    tuning = "--generator", "scratch", "--steps", arguments.steps, "--out", model
    run("tune", "generator", demo / "dataset", *tuning)
    painting = "--generator", model, "--size", f"{WIDTH}x{HEIGHT}", "--count", arguments.count
    for number, prompt in enumerate(PROMPTS):
        folder = model.with_name(f"prompt-{number}")
        files = [row["file"] for row in run("generate", prompt, *painting, "--out", folder)]
        grey = statistics.mean(ImageStat.Stat(Image.open(file).convert("L")).mean[0] for file in files)
        found = run("predict", demo / "detector.safetensors", folder, "--min-score", 0.4)
        counts = Counter(box["class"] for box in found)
        means = "  ".join(f"{name} {counts[name] / len(files):.1f}" for name in ("car", "truck", "bus"))
        across = sum(box["bbox"][0] + box["bbox"][2] / 2 for box in found) / max(len(found), 1) / WIDTH
        print(f"{prompt:<42} grey {grey:3.0f}  {means}  across {across:.2f}", flush=True)


if __name__ == "__main__":
    exit_on_error(main)
