"""`generate` beside diffusers: Stable Diffusion 1.5 at its full size, with random weights."""

import shutil
from pathlib import Path

import cv2

from bench.harness import ROOT, BenchError, Contest, blindspot, peer_script, row_on, timed

PROMPT = "two buses in thick fog"


def prepare(unet: Path, side: int, steps: int, device: str, folder: Path) -> Contest:
    model, out = folder / "model", folder / "out"
    timed(peer_script("diffusers_random_model.py", unet, model), folder)

    def check(our_output: str, peer_output: str) -> None:
        ours, peer = cv2.imread(our_output.strip()), cv2.imread(peer_output.strip())
        if (apart := cv2.norm(ours, peer, cv2.NORM_INF)) > (2 if device == "cpu" else 8):
            raise BenchError(f"the images differ by up to {apart:g} levels of 255")

    settings = "--size", side, "--generator-steps", steps, "--seed", 0, "--device", device
    return Contest(
        ours=blindspot("generate", PROMPT, "--generator", model, *settings, "--out", out),
        peer=peer_script("diffusers_generate.py", PROMPT, model, side, steps, device, folder / "peer.png"),
        check=check,
        reset=lambda: shutil.rmtree(out, ignore_errors=True),
    )


SD15 = ROOT / "bench" / "denoisers" / "sd15.json"
ROWS = [
    row_on(device, "diffusion", "diffusers", 1.3, 1, prepare, SD15, 512, steps)
    for device, steps in [("cpu", 4), ("cuda", 50)]
]
