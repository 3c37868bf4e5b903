"""What the reference checks share: the built programs, and the real datasets beside the checkout."""

import json
import os
import random
import subprocess
from pathlib import Path

import pytest
from PIL import Image, ImageDraw

ROOT = Path(__file__).resolve().parent.parent


def run(program, *arguments):
    done = subprocess.run([ROOT / "build" / program, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="session")
def blindspot():
    """Runs a command, and returns what it printed: parsed, if --json is among the arguments."""

    def call(*arguments):
        output = run("blindspot", *arguments)
        return json.loads(output) if "--json" in arguments else output

    return call


@pytest.fixture(scope="session")
def probe():
    """Runs the program built from NAME_probe.cpp, and returns what it printed."""
    return lambda name, *arguments: run(f"probes/{name}_probe", *arguments)


@pytest.fixture(scope="session")
def shared():
    """Returns a path under ../shared. Without it the test is skipped; in CI it fails."""

    def find(relative):
        path = ROOT.parent / "shared" / relative
        if not path.exists():
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs ../shared/{relative}")
        return path

    return find


@pytest.fixture(scope="session")
def shapes(tmp_path_factory):
    """Squares and discs on backgrounds that are all unlike."""
    folder, rng = tmp_path_factory.mktemp("shapes"), random.Random(0)
    (folder / "classes.txt").write_text("square\ndisc\n")
    for number in range(40):
        picture = Image.frombytes("RGB", (6, 6), rng.randbytes(108)).point(lambda value: value // 2)
        picture = picture.resize((96, 96))
        x, y, label = rng.randrange(8, 56), rng.randrange(8, 56), number % 2
        pen = ImageDraw.Draw(picture)
        (pen.rectangle, pen.ellipse)[label]((x, y, x + 31, y + 31), fill="white")
        picture.save(folder / f"{number}.jpg")
        (folder / f"{number}.txt").write_text(f"{label} {(x + 16) / 96} {(y + 16) / 96} {1 / 3} {1 / 3}\n")
    return folder


@pytest.fixture(scope="session")
def listing():
    """Returns the Python script that the manual shows under a name."""

    def find(name):
        manual = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
        return manual.split(f"```python\n# {name}\n")[1].split("```")[0]

    return find
