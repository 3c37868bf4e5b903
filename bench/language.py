"""`rephrase` beside transformers, and `tune rephraser` beside TRL, all with SmolLM2-135M.

Both sides compute in float32 on a CPU, and in bfloat16 on a GPU.
"""

import json
import math
import random
import shutil
from pathlib import Path

from bench.harness import BenchError, Command, Contest, blindspot, peer_script, row_on, timed

INSTRUCTION = (
    "You get the caption of a photo. In one line, ask for a variant: "
    "other light, weather or camera, or more cars, buses, trucks."
)
REWRITES = 5
PAIRS_IN_A_STEP = 8


def write_inputs(count: int, device: str, folder: Path) -> Command:
    """Writes different captions in the form that `caption` gives, and returns the flags that go with them."""
    draw = random.Random(0)
    places = "on the left", "on the right", "at the top", "in the middle", "spread out"
    captions = [
        f"{2 + i} cars, {draw.randint(2, 9)} trucks, {draw.choice(('small', 'medium', 'large'))}, "
        f"{draw.choice(places)}; {draw.choice(('dim', 'well lit', 'bright'))}."
        for i in range(count)
    ]
    (folder / "captions.txt").write_text("\n".join(captions))
    (folder / "instruction.txt").write_text(INSTRUCTION)
    return "--classes", "car,bus,truck", "--template", "instruction.txt", "--device", device


def warmed_rewrites(count: int, device: str, folder: Path) -> tuple[Command, str]:
    """The command that rewrites `count` captions as `grow` does, under a warm-up, and what it prints."""
    flags = write_inputs(count, device, folder)
    timed(blindspot("tune", "rephraser", "--warm-up", "captions.txt", "--out", "warm", *flags), folder)
    asked = "--captions", "captions.txt", "--condition", "rain", "--count", REWRITES, "--adapter", "warm"
    command = blindspot("rephrase", *asked, "--json", *flags)
    return command, timed(command, folder)[1]


def prepare_rewrites(captions: int, captions_in_batch: int, device: str, folder: Path) -> Contest:
    ours, rewrites = warmed_rewrites(captions, device, folder)
    (folder / "rewrites.json").write_text(rewrites)

    def check(our_output: str, peer_output: str) -> None:
        made = sum(len(row["rewrites"]) for row in json.loads(our_output))
        if not made == int(peer_output) == captions * REWRITES:
            raise BenchError(f"we wrote {made} rewrites, and transformers {peer_output}")

    return Contest(
        ours, peer_script("transformers_rewrite.py", INSTRUCTION, captions_in_batch, device), check
    )


def prepare_dpo(steps: int, device: str, folder: Path) -> Contest:
    """The paper's adapter, on q and v of every layer, with both sides scoring over the whole vocabulary."""
    _, rewrites = warmed_rewrites(steps * PAIRS_IN_A_STEP, device, folder)
    with (folder / "pairs.jsonl").open("w") as file:
        for row in json.loads(rewrites):
            pair = {
                "prompt": [
                    {"role": "system", "content": INSTRUCTION},
                    {"role": "user", "content": row["prompt"]},
                ],
                "chosen": [{"role": "assistant", "content": max(row["rewrites"], key=len)}],
                "rejected": [{"role": "assistant", "content": min(row["rewrites"], key=len)}],
            }
            print(json.dumps(pair), file=file)

    def check(our_output: str, peer_output: str) -> None:
        # That the losses and gradients agree is checked in reference/. Here the two shuffle differently.
        ours, peer = json.loads(our_output), json.loads(peer_output.splitlines()[-1])
        if ours["steps"] != peer["steps"] or not math.isclose(ours["losses"][0], peer["loss"], rel_tol=0.05):
            raise BenchError(f"we report {ours}, and TRL {peer}")

    shape = "--rank", 32, "--alpha", 16, "--layers", 30, "--projections", "q_proj,v_proj"
    schedule = "--epochs", 1, "--batch", PAIRS_IN_A_STEP, "--learning-rate", 5e-6, "--beta", 0.1
    flags = "--pairs", "pairs.jsonl", "--free", "--out", "tuned", "--device", device, "--json"
    return Contest(
        ours=blindspot("tune", "rephraser", *flags, *shape, *schedule),
        peer=peer_script("trl_dpo.py", PAIRS_IN_A_STEP, device),
        check=check,
        reset=lambda: shutil.rmtree(folder / "tuned", ignore_errors=True),
    )


ROWS = [
    row_on("cpu", "rephrase/five", "transformers", 5, 1, prepare_rewrites, 48, 1),
    row_on("cpu", "rephrase/best", "transformers", 2, 1, prepare_rewrites, 48, 16),
    row_on("cpu", "dpo", "TRL", 2, 1, prepare_dpo, 8),
    row_on("cuda", "rephrase/five", "transformers", 5, 1, prepare_rewrites, 48, 1),
    row_on("cuda", "rephrase/best", "transformers", 2, 1, prepare_rewrites, 512, 512),
    row_on("cuda", "dpo", "TRL", 2, 1, prepare_dpo, 64),
]
