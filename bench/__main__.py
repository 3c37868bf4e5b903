"""Times whole blindspot commands beside their fastest peers. Example: scripts/bench eval train/320"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from bench import conversion, diffusion, evaluation, language, prediction, rendering, training, vision
from bench.harness import exit_on_error, measure

ROWS = [
    *conversion.ROWS,
    *evaluation.ROWS,
    *language.ROWS,
    *prediction.ROWS,
    *rendering.ROWS,
    *training.ROWS,
    *vision.ROWS,
    *diffusion.ROWS,
]


def main() -> None:
    known = ", ".join(dict.fromkeys(row.name.split("/")[0] for row in ROWS))
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__, epilog=f"Rows: {known}")
    parser.add_argument("names", nargs="*", help="rows, whole or up to the slash (default: all)")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu", help="each has its own rows")
    parser.add_argument(
        "--json", action="store_true", help="print a list of {name, ours, peer, ratio, target}"
    )
    arguments = parser.parse_args()
    rows = [row for row in ROWS if row.device == arguments.device]
    picks = {row.name: {row.name, row.name.split("/")[0]} for row in rows}
    for name in set(arguments.names).difference(*picks.values()):
        parser.error(f"no row is named {name}; there are {', '.join(picks)}")

    results = []
    for row in rows:
        if arguments.names and picks[row.name].isdisjoint(arguments.names):
            continue
        print(f"Timing {row.name} beside {row.peer}", file=sys.stderr)
        with tempfile.TemporaryDirectory(prefix="blindspot-bench-") as folder:
            ours, peer = measure(row, Path(folder))
        results.append(
            {"name": row.name, "ours": ours, "peer": peer, "ratio": peer / ours, "target": row.target}
        )
        if not arguments.json:
            times = f"ours {ours:7.3f} s  {row.peer:>12} {peer:7.3f} s"
            print(f"{row.name:<20} {times}  {peer / ours:5.2f}× (target {row.target:g}×)", flush=True)
    if arguments.json:
        print(json.dumps(results, indent=2))


if __name__ == "__main__":
    exit_on_error(main)
