"""Importing again what the first release imported corrects its runs, and makes no second copy."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support.made_up_logs import points
from workbench.runs.importers.paths import import_paths
from workbench.runs.record import Labels

STORED = json.loads(Path(__file__).with_name("first_release.json").read_text(encoding="utf-8"))
"""The files of each run that the release made of a sample."""


@pytest.fixture
def released(store, samples, tmp_path):
    def released(name):
        logs = shutil.copytree(samples, tmp_path.resolve() / "logs")
        for number, files in enumerate(STORED[name]):
            (folder := store.folder / f"20260101-000000-00000{number}").mkdir(parents=True)
            for file, content in files.items():
                (folder / file).write_text(content.replace("SAMPLES", logs.as_posix()), encoding="utf-8")
        return logs / name

    return released


@pytest.mark.parametrize("name", STORED)
def test_its_runs_become_what_a_first_import_gives_now(released, outcomes, store, tmp_path, name):
    log, before = released(name), store.runs()
    before[0].write_labels(Labels(note="Mine"))
    again, fresh = outcomes(log), list(import_paths(tmp_path / "fresh", [log]))
    assert set(before) <= {each.run for each in again} == set(store.runs())
    assert [(each.record.name, each.record.seed, points(each)) for each in again] == [
        (each.record.name, each.record.seed, points(each)) for each in fresh
    ]
    assert before[0].labels().note == "Mine" and {each.change for each in outcomes(log)} == {"unchanged"}


def test_a_moved_log_finds_its_run(released, imported, store, tmp_path):
    moved = released("same-step.csv").rename(tmp_path / "same-step.csv")
    assert [imported(moved).run] == store.runs()


def test_another_training_in_the_same_file_leaves_its_run_alone(released, imported, store):
    log, (run,) = released("same-step.csv"), store.runs()
    log.write_text("global_step,charts/episodic_return\n400,60\n800,7\n1200,9\n")
    assert imported(log).run != run and run.curves()["reward/mean"].values.tolist() == [60, 180]
