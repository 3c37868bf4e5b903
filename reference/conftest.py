"""What the reference checks share: the built programs, and the real datasets beside the checkout."""

import json
import os
import subprocess
from pathlib import Path

import pytest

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
