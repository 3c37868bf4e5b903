"""Under mpirun a job gives what one process gives, and outlives the loss of a rank."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

from bench.cluster import mpirun
from bench.crashes import require_same, stamps
from bench.harness import blindspot as command


def words(ranks, *arguments):
    return [str(word) for word in mpirun(ranks, command(*arguments))]


def on_ranks(ranks, *arguments):
    return subprocess.run(words(ranks, *arguments), capture_output=True, text=True, timeout=300)


def test_outpaint_gives_the_same_files_on_three_ranks(blindspot, shapes, tmp_path):
    outpaint = ["outpaint", shapes, "--count", 70, "--threads", 1, "--out", tmp_path / "out"]
    blindspot(*outpaint)
    (tmp_path / "out").rename(tmp_path / "one")
    done = on_ranks(3, *outpaint)
    assert done.returncode == 0, done.stderr
    require_same(tmp_path / "out", tmp_path / "one")


def test_a_job_that_loses_a_rank_goes_on_with_another_number(blindspot, shapes, tmp_path):
    out = tmp_path / "out"
    outpaint = ["outpaint", shapes, "--count", 300, "--threads", 1, "--out", out]
    blindspot(*outpaint)
    out.rename(tmp_path / "unbroken")

    with subprocess.Popen(words(3, *outpaint), stderr=subprocess.DEVNULL) as launcher:
        while len(list(out.glob("work/outpainting/*"))) < 80 and launcher.poll() is None:
            time.sleep(0.01)
        ranks = Path(f"/proc/{launcher.pid}/task/{launcher.pid}/children").read_text().split()
        os.kill(int(ranks[-1]), signal.SIGKILL)
        assert launcher.wait(timeout=60) != 0
    stored = stamps(out)
    assert len(stored) > 80 and not (out / "summary.json").exists()

    done = on_ranks(2, *outpaint)
    assert done.returncode == 0, done.stderr
    assert stored.items() <= stamps(out).items()
    require_same(out, tmp_path / "unbroken")


def test_grow_on_two_ranks_reports_once_and_opens_in_one_process(blindspot, shapes, tmp_path):
    flags = "--model yolo11n --size 64 --steps 4 --count 24 --strategy manual --embedder none --json"
    grow = ["grow", shapes, *flags.split(), "--out", tmp_path]
    done = on_ranks(2, *grow)
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("baseline:") == 1
    assert json.loads(done.stdout)["arms"]["grown"]["steps"] == 6
    stored = stamps(tmp_path)
    blindspot(*grow)
    assert stamps(tmp_path) == stored


def test_a_failure_of_all_ranks_is_reported_once(tmp_path):
    done = on_ranks(3, "grow", tmp_path / "absent.yaml", "--out", tmp_path / "out")
    assert done.returncode == 1
    assert done.stderr.count("absent.yaml") == 1


def test_ranks_with_different_commands_work_on_their_own(shapes, tmp_path):
    one, other = (["outpaint", shapes, "--count", 4, "--out", tmp_path / name] for name in "ab")
    line = [*words(1, *one), ":", "-n", "1", *map(str, command(*other))]
    done = subprocess.run(line, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    assert [json.loads((tmp_path / name / "summary.json").read_text())["images"] for name in "ab"] == [4, 4]


def test_tasks_without_pmix_are_told_what_to_do(shapes, tmp_path):
    line = [str(word) for word in command("train", shapes, "--out", tmp_path / "out")]
    done = subprocess.run(
        line, env=os.environ | {"SLURM_STEP_NUM_TASKS": "2"}, capture_output=True, text=True
    )
    assert done.returncode == 1
    assert "srun --mpi=pmix" in done.stderr
