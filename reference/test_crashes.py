"""A run survives SIGKILL, Ctrl-C and a full disk. bench/crashes.py is the long form of the first."""

import shlex
import signal
import subprocess

import pytest

from bench.crashes import require_same, survive
from bench.harness import blindspot as command


@pytest.fixture(scope="module")
def grow(shapes):
    """The smallest run that goes through every stage, with no download."""
    flags = "--model yolo11n --size 64 --batch 2 --steps 4 --count 24 --strategy manual --threads 1"
    return ["grow", shapes, *flags.split()]


@pytest.fixture(scope="module")
def unbroken(blindspot, grow, tmp_path_factory):
    out = tmp_path_factory.mktemp("unbroken")
    blindspot(*grow, "--out", out)
    return out


def test_grow_survives_sigkill(grow, tmp_path):
    assert survive(grow, 4, tmp_path) >= 1


def test_outpaint_survives_sigkill(shapes, tmp_path):
    assert survive(["outpaint", shapes, "--count", 40, "--threads", 1], 4, tmp_path) >= 1


def test_ctrl_c_stops_and_says_how_to_go_on(blindspot, grow, unbroken, tmp_path):
    with subprocess.Popen(command(*grow, "--out", tmp_path), stderr=subprocess.PIPE, text=True) as process:
        assert any(line.startswith("baseline") for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert "The same command goes on" in process.stderr.read()
    assert process.returncode == 128 + signal.SIGINT
    assert not (tmp_path / "summary.json").exists()
    blindspot(*grow, "--out", tmp_path)
    require_same(tmp_path, unbroken)


def test_a_full_disk_is_named_and_the_run_goes_on_once_there_is_room(grow, unbroken, tmp_path):
    private = ["unshare", "--map-root-user", "--mount"]
    if subprocess.run([*private, "mount", "-t", "tmpfs", "disk", tmp_path], capture_output=True).returncode:
        pytest.skip("needs user namespaces, to mount a small disk")
    run = shlex.join(map(str, command(*grow, "--out", "disk/out")))
    script = f"""mkdir disk && mount -t tmpfs disk disk || exit
        for room in 8k 15m 500m; do mount -o remount,size=$room disk && {run} >/dev/null; echo $?; done
        cp -r disk/out out"""
    done = subprocess.run([*private, "sh", "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.split() == ["1", "1", "0"], done.stderr
    errors = [line for line in done.stderr.splitlines() if line.startswith("error")]
    assert [("disk is full" in line or "No space left" in line) for line in errors] == [True, True], errors
    require_same(tmp_path / "out", unbroken)


def test_results_that_cannot_be_written_are_a_failure(shapes):
    with open("/dev/full", "w") as full:
        done = subprocess.run(command("check", shapes), stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    assert "No space left" in done.stderr
