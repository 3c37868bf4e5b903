"""Rain, fog, snow, glare and blur in turn, from files to files, beside Albumentations."""

from functools import partial
from pathlib import Path

from bench.harness import ROOT, BenchError, Contest, Row, peer_script
from bench.training import copy_highway

CONDITIONS = "rain", "fog", "snow", "glare", "blur"


def prepare(count: int, folder: Path) -> Contest:
    data = copy_highway(count, 1, folder)
    ours, peer = folder / "ours", folder / "peer"
    ours.mkdir()
    peer.mkdir()

    def check(our_output: str, peer_output: str) -> None:
        # Each draws weather in its own way, so no pixels can be compared.
        for out in ours, peer:
            if len(list(out.iterdir())) != count:
                raise BenchError(f"{out.name} did not write {count} images")

    return Contest(
        ours=[ROOT / "build" / "probes" / "render_probe", data, ours, *CONDITIONS],
        peer=peer_script("albumentations_weather.py", data.parent / "train" / "images", peer, *CONDITIONS),
        check=check,
    )


ROWS = [
    Row(f"render/{count}", "Albumentations", target=2, turns=3, prepare=partial(prepare, count))
    for count in (30, 300)
]
