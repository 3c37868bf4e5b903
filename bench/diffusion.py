"""`generate` beside diffusers: Stable Diffusion 1.5 at its full size, with random weights."""

import shutil
from functools import partial
from pathlib import Path

import cv2

from bench.harness import ROOT, BenchError, Contest, Row, blindspot, peer_script, timed

PROMPT = "two buses in thick fog"


def prepare(unet: Path, side: int, steps: int, folder: Path) -> Contest:
    model, out = folder / "model", folder / "out"
    timed(peer_script("diffusers_random_model.py", unet, model), folder)

    def check(our_output: str, peer_output: str) -> None:
        ours, peer = cv2.imread(our_output.strip()), cv2.imread(peer_output.strip())
        if (apart := cv2.norm(ours, peer, cv2.NORM_INF)) > 2:
            raise BenchError(f"the images differ by up to {apart:g} levels of 255")

    settings = "--size", side, "--generator-steps", steps, "--seed", 0, "--device", "cpu"
    return Contest(
        ours=blindspot("generate", PROMPT, "--generator", model, *settings, "--out", out),
        peer=peer_script("diffusers_generate.py", PROMPT, model, side, steps, folder / "peer.png"),
        check=check,
        reset=lambda: shutil.rmtree(out, ignore_errors=True),
    )


SD15 = ROOT / "bench" / "denoisers" / "sd15.json"
ROWS = [Row("diffusion", "diffusers", target=1.3, turns=1, prepare=partial(prepare, SD15, 512, 4))]
