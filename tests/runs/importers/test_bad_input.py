"""However a log is damaged or inflated, it gives a run that opens or a refusal, within time and memory."""

import gzip
import io
import os
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from tests.support.made_up_logs import MONITOR, PROGRESS, evaluations, event, events, records, trainer_state
from tests.support.mutations import mutants
from workbench.runs.importers import limits
from workbench.runs.importers.formats import events as event_files
from workbench.runs.importers.paths import import_paths

EFFORT = int(os.environ.get("WORKBENCH_FUZZ_EFFORT", "1"))


def with_damaged_arrays(count):
    """Checksums that fit, so that the damage reaches what is behind them."""
    whole = zipfile.ZipFile(io.BytesIO(evaluations()))
    for damaged in whole.namelist():
        for mutant in mutants(whole.read(damaged), count // 3):
            with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
                for name in whole.namelist():
                    archive.writestr(name, mutant if name == damaged else whole.read(name))
            yield file.getvalue()


DAMAGE = {
    "a.tfevents": lambda count: mutants(events([1, 2]), count),
    "b.tfevents": lambda count: (records([each]) for each in mutants(event(1, loss=2, kl=3), count)),
    "trainer_state.json": lambda count: mutants(trainer_state([10, 20]), count),
    "monitor.csv": lambda count: mutants(MONITOR, count),
    "progress.csv": lambda count: mutants(PROGRESS, count),
    "long.csv": lambda count: mutants(
        b"seed;split;step;time;name;value\n1;val;1;2;a;0,5\n2;val;2;3;b;4\n", count
    ),
    "a.jsonl": lambda count: mutants(
        b'{"step": 1, "a": {"b": 2}}\n{"step": 1, "time": "0:00:01"}\n', count // 3
    ),
    "a.log": lambda count: mutants(b"step:1 - a/b:2 - c:3\nstep:2 - a/b:nan\n", count // 3),
    "chart.csv": lambda count: mutants(b"x,a - b,a - b__MIN,c - b\n1,2,1,\n2,3,3,4\n", count // 3),
    "packed.csv.gz": lambda count: mutants(gzip.compress(PROGRESS, mtime=0), count),
    "evaluations.npz": lambda count: mutants(evaluations(), count),
    "compressed.npz": lambda count: mutants(evaluations(np.savez_compressed), count),
    "arrays.npz": with_damaged_arrays,
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", DAMAGE)
def test_a_damaged_log_gives_a_run_that_opens_or_is_refused(tmp_path, write, name, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    seen = set()
    for number, content in enumerate(DAMAGE[name](90 * EFFORT)):
        for outcome in import_paths(tmp_path / f"runs{number // 3}", [write(name, content)]):
            seen.add(isinstance(outcome, str))
            if isinstance(outcome, str):
                outcome.encode()
            else:
                assert outcome.run.record().summary.keys() == outcome.run.curves().keys(), content
    assert seen == {True, False}


CAPPED = """
import resource, sys
from pathlib import Path
from workbench.runs.importers.paths import import_paths

resource.setrlimit(resource.RLIMIT_DATA, (600 << 20, 600 << 20))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
for outcome in import_paths(Path(sys.argv[1]), [Path(path) for path in sys.argv[2:]]):
    print(repr(outcome)[:600])
"""


def inflating(megabytes):
    archive = zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open("timesteps.npy", "w") as member:
        member.writelines([bytes(2**20)] * megabytes)
    return file.getvalue()


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
def test_a_log_past_a_limit_is_refused_with_the_limit_named(tmp_path, write):
    many = range(limits.MOST_METRICS + 1)
    cases = {
        "large.tfevents": (limits.LARGEST_EVENT_FILE, "4,096 MB"),
        "large.csv": (limits.LARGEST_TABLE, "1,024 MB"),
        "a/trainer_state.json": (limits.LARGEST_STATE, "128 MB"),
        "a/evaluations.npz": (limits.LARGEST_ARCHIVE, "128 MB"),
        "tags.tfevents": (records([event(1, **{f"m{each}": 1 for each in many})]), "5,000 different metrics"),
        "deep.json": (b'{"log_history": ' + b"[" * 100_000, "nested more than 200"),
        "lists.json": (b'{"log_history": [' + b"[]," * 10_000_000, "1,000,000 lists and objects"),
        "numbers.json": (b'{"log_history": [' + b"1," * 5_000_000, "4,000,000 values"),
        "wide.csv": (b"step," + b"a," * 100_000 + b"\n1,2\n", "5,000 columns"),
        "cells.csv": (b"step,a\n" + b"1,2\n" * 12_500_000, "25,000,000 cells"),
        "line.csv": (b"step,a\n1,2\n" + b"3" * 30_000_000, "characters in a line"),
        "names.csv": (
            b"step,name,value\n" + b"".join(b"1,m%d,2\n" % each for each in many),
            "different metrics",
        ),
        "runs.csv": (
            b"step,seed,a\n" + b"".join(b"1,%d,2\n" % each for each in range(20_000)),
            "10,000 runs",
        ),
        "bomb.csv.gz": (gzip.compress(b"1,2\n" * 2**18) * 1000, "unpacks to more than"),
        "bomb.npz": (inflating(130), "bytes unpacked"),
        "shape.npz": (evaluations(timesteps=np.zeros(10_000_001, bool)), "10,000,000 values"),
        "b/" * 40 + "a.csv": (b"", "32 levels of folders"),
    }
    for name, (content, _) in cases.items():
        if isinstance(content, int):
            os.truncate(write(name, b"step,a\n"), content + 1)
        else:
            write(name, content)
    paths = [tmp_path / ("b" if name.startswith("b/") else name) for name in cases]
    done = subprocess.run(
        [sys.executable, "-c", CAPPED, tmp_path / "runs", *paths], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    for (name, (_, expected)), said in zip(cases.items(), done.stdout.splitlines(), strict=True):
        assert expected in said, name


def test_too_many_values_are_refused_before_any_event_is_read(outcomes, write, monkeypatch):
    monkeypatch.setattr(limits, "MOST_VALUES", 100_000)
    content = records([event(1, **{"m" * size: size for size in range(1, 101)})]) * 1000
    monkeypatch.setattr(event_files, "_events", lambda file, log: pytest.fail("It was read."))
    assert "100,000 values" in outcomes(write("a.tfevents", content + events([1])))[0]
    with pytest.raises(pytest.fail.Exception):
        outcomes(write("a.tfevents", content))
