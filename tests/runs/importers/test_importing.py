import shutil

import numpy as np
import pytest

from tests.support.made_up_logs import (
    MONITOR,
    PROGRESS,
    evaluations,
    event,
    events,
    points,
    records,
    trainer_state,
)
from workbench.cli import main
from workbench.runs.importers import saving
from workbench.runs.importers.finding import find_logs
from workbench.runs.importers.paths import import_paths
from workbench.runs.importers.reading import read_training
from workbench.runs.record import Labels
from workbench.system.errors import InputError

EVENTS = "events.out.tfevents.1"


def test_importing_twice_or_from_a_copy_makes_no_duplicate(imported, write, store, tmp_path):
    first = imported(write(f"one/{EVENTS}", events([1, 2])).parent)
    shutil.copytree(tmp_path / "one", tmp_path / "copy 副本")
    for path in ("one", f"one/{EVENTS}", "one/../one", "copy 副本"):
        again = imported(tmp_path / path)
        assert (again.run, again.change) == (first.run, "unchanged")
    assert store.runs() == [first.run]


def test_a_log_that_has_grown_updates_its_run_and_keeps_its_labels(imported, write):
    first = imported(write(f"log/{EVENTS}", events([1, 2, 3])[:-5]))
    first.run.write_labels(Labels(name="Mine"))
    second = imported(write(f"log/{EVENTS}", events([1, 2, 3, 4])))
    assert (second.run, second.change, second.run.labels().name) == (first.run, "updated", "Mine")
    assert points(second)["custom"] == [(step, step) for step in (1, 2, 3, 4)]
    assert first.record.notices and not second.run.record().notices


def test_a_new_training_that_overwrote_the_log_leaves_the_first_run_whole(imported, write):
    first = imported(write("a.csv", "step,loss,lr\n0,9,1\n1,5,1\n2,4,1\n"))
    second = imported(write("a.csv", "step,loss,lr\n0,9,1\n1,7,1\n2,6,1\n3,5,1\n"))
    assert second.run != first.run and points(first)["loss/total"] == [(0, 9), (1, 5), (2, 4)]


def test_checkpoints_and_their_events_are_one_run_at_its_furthest(imported, write, tmp_path):
    write("out/checkpoint-20/trainer_state.json", trainer_state([10, 20]))
    early = imported(tmp_path / "out/checkpoint-20")
    write("out/checkpoint-100/trainer_state.json", trainer_state([10, 20, 100]))
    write("out/checkpoint-200/trainer_state.json", b"")
    write(f"out/runs/Jan01/{EVENTS}", records(event(step, **{"train/loss": 1}) for step in (10, 20, 100)))
    whole = imported(tmp_path / "out")
    curve = whole.run.curves()["loss/total"]
    assert (whole.run, whole.record.name) == (early.run, "out") and "in its place" in whole.notes[0]
    assert (curve.values.tolist(), curve.seconds.tolist()) == ([100.125, 50.125, 10.125], [0, 10, 90])
    assert imported(tmp_path / "out/checkpoint-20").record.step == 100


def test_evaluations_below_a_training_join_it_and_an_evaluations_monitor_does_not(outcomes, write, tmp_path):
    write("log/monitor.csv", MONITOR.replace(b"10.5,", b","))
    write("log/eval.monitor.csv", MONITOR)
    write("log/results/evaluations.npz", evaluations())
    evaluation, training = outcomes(tmp_path / "log")
    assert points(training)["reward/mean"][1:] == [(31, 21.5), (44, 13.5)]
    assert "eval/return" in points(training) and "eval/return" not in points(evaluation)


def test_after_a_restart_the_later_points_supersede(imported, write):
    write(f"log/{EVENTS}", events([1, 2, 3, 4]))
    outcome = imported(write("log/events.out.tfevents.2", records([event(3, custom=30)])).parent)
    assert points(outcome)["custom"] == [(1, 1), (2, 2), (3, 30)] and "restart" in outcome.notes[0]


@pytest.mark.parametrize(
    ("name", "whole"),
    [
        (EVENTS, events([1, 2, 3])),
        ("trainer_state.json", trainer_state([10, 20, 30])),
        ("monitor.csv", MONITOR),
        ("progress.csv", PROGRESS),
        ("evaluations.npz", evaluations()),
        ("evaluations.npz", evaluations(np.savez_compressed)),
    ],
    ids=["events", "state", "monitor", "progress", "evaluations", "compressed"],
)
def test_a_file_cut_anywhere_gives_only_true_points_and_says_so(imported, write, name, whole):
    truth, counts = points(imported(write(f"whole/{name}", whole))), set()
    for end in range(0, len(whole), 1 + len(whole) // 300):
        try:
            (log,) = read_training(*find_logs(write(f"cut/{name}", whole[:end])))
        except InputError:
            assert not counts, "a longer beginning must not give less"
            continue
        for metric, curve in log.curves.items():
            assert list(zip(curve.steps, curve.values, strict=True)) == truth[metric][: len(curve.steps)]
        counts.add(max(len(curve.steps) for curve in log.curves.values()))
        at_a_boundary = whole[:end].endswith((b"\r", b"\n")) or whole[:end] in (events([1]), events([1, 2]))
        assert at_a_boundary or "cut off" in log.notes[0]
    assert min(counts) < 3 or "npz" in name


def test_a_plain_table_cut_in_its_last_row_loses_only_that_row(imported, write):
    outcome = imported(write("a.csv", "step,loss,mine\n1,0.5,2\n2,0.4"))
    assert points(outcome) == {"loss/total": [(1, 0.5)], "mine": [(1, 2)]} and "cut off" in outcome.notes[0]


def test_a_damaged_event_is_left_out_and_those_after_it_are_read(imported, write):
    content = bytearray(events([1, 2, 3]))
    content[len(events([1])) + 20] ^= 1
    outcome = imported(write(EVENTS, bytes(content)))
    assert points(outcome)["custom"] == [(1, 1), (3, 3)] and "Damaged" in outcome.notes[0]


def test_a_pickle_in_an_archive_is_never_loaded(imported, write, tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "sprung").touch, ()

    file = write("evaluations.npz", evaluations(successes=np.array([Trap()], object)))
    outcome = imported(file)
    assert points(outcome)["eval/return"] == [(100, 2), (200, 5), (300, 8)]
    assert "successes" in outcome.notes[0] and not (tmp_path / "sprung").exists()
    np.load(file, allow_pickle=True)["successes"]
    assert (tmp_path / "sprung").exists()


def test_seeds_in_paths_group_and_other_folders_do_not_until_asked(outcomes, write, tmp_path):
    names = ["Pong__ppo__1__1700000001", "Pong__ppo__2__1700000099", "PPO_1", "PPO_2", "a/seed3", "a/seed_4"]
    for number, name in enumerate(names, 1):
        write(f"logs/{name}/{EVENTS}", events([number]))
    found = sorted((each.record for each in outcomes(tmp_path / "logs")), key=lambda record: record.step)
    assert [(each.name, each.seed) for each in found] == [
        *[("logs/Pong__ppo", 1), ("logs/Pong__ppo", 2), ("logs/PPO_1", 0), ("logs/PPO_2", 0)],
        *[("logs/a", 3), ("logs/a", 4)],
    ]
    assert len({each.group for each in found}) == len({each.colour for each in found}) == 4
    one, two = (each.run.record() for each in outcomes(*sorted(tmp_path.glob("logs/PPO_*")), group="Base"))
    assert (one.name, one.seed, two.seed, one.group) == ("Base", 0, 1, two.group)


def test_a_seed_that_comes_again_begins_another_group(outcomes, write, tmp_path):
    for number, name in enumerate(
        ["seed1_2026-01-01_10-00", "seed1_2026-02-01_10-00", "seed2_2026-01-01_10-05"], 1
    ):
        write(f"logs/ppo_{name}/{EVENTS}", events([number]))
    first, again, second = (each.record for each in outcomes(tmp_path / "logs"))
    assert first.name == "logs/ppo" and first.group == second.group != again.group


def test_one_unreadable_log_does_not_hide_the_others(write, store, tmp_path, capsys):
    write("logs/bad/trainer_state.json", "[]")
    write("logs/good/monitor.csv", MONITOR)
    assert main(["import", str(tmp_path / "logs"), "--runs-dir", str(store.folder)]) == 0
    assert "has no log_history" in capsys.readouterr().err and len(store.runs()) == 1


@pytest.mark.parametrize(
    ("name", "words"),
    [("missing", "no file or folder"), ("empty", "holds no logs"), ("a.txt", "no row of names")],
)
def test_a_path_without_a_log_is_refused(write, store, tmp_path, capsys, name, words):
    write("empty/notes.txt", "")
    write("a.txt", "Dear diary\n")
    assert main(["import", str(tmp_path / name), "--json", "--runs-dir", str(store.folder)]) == 2
    printed = capsys.readouterr()
    assert words in printed.err and not printed.out and not store.runs()


def test_a_full_disk_leaves_no_half_made_run_and_an_earlier_one_whole(
    imported, outcomes, write, store, monkeypatch
):
    def fail(writer, curves):
        raise OSError(28, "No space left on device")

    first = imported(write("a.csv", "step,loss\n1,5\n2,4\n"))
    monkeypatch.setattr(saving, "_write_points", fail)
    said = outcomes(write("a.csv", "step,loss\n1,5\n2,4\n3,3\n"), write("monitor.csv", MONITOR))
    assert len(said) == 2 and all("No space left" in each for each in said)
    assert [path for path in store.folder.iterdir() if path.is_dir()] == [first.run.path]
    assert points(first) == {"loss/total": [(1, 5), (2, 4)]}


def test_a_run_of_our_own_is_opened_where_it_is(imported, write, store, tmp_path):
    (theirs,) = import_paths(tmp_path / "server", [write("monitor.csv", MONITOR)])
    assert imported(tmp_path / "server").change == imported(theirs.run.path).change == "linked"
    assert [entry.run.path.resolve() for entry in store.listing().entries] == [theirs.run.path]


def test_what_compare_exports_can_be_imported_again(outcomes, write, store, tmp_path):
    files = [write(f"seed{seed}/progress.csv", PROGRESS.replace(b"20.5", b"%d" % seed)) for seed in (1, 2)]
    originals, table, folder = outcomes(*files), tmp_path / "curves.csv", tmp_path / "events"
    exports = ["--export", str(table), "--tensorboard", str(folder), "--runs-dir", str(store.folder)]
    assert main(["compare", *(each.run.id for each in originals), "--metric", "entropy", *exports]) == 0
    for path in (table, folder):
        again = sorted(
            import_paths(tmp_path / f"runs-{path.stem}", [path]), key=lambda each: each.record.seed
        )
        assert [points(each)["reward/mean"] for each in again] == [
            points(each)["reward/mean"] for each in originals
        ]
        assert len({each.record.group for each in again}) == 1
