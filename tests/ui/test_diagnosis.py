import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.support.driving import field, press, until, words
from tests.support.made_up_runs import make_runs
from tests.support.queueing import occupy
from workbench.jobs.queue.queue import Queue
from workbench.runs.metrics.log import MetricWriter

LANGUAGE = {"task.kind": "language", "algorithm.name": "ppo"}


def watch(window, run):
    until(lambda: run.id in window.runs_model.entries)
    window.monitor.show_run(run.id)
    window.turn_to("monitor")
    until(lambda: window.monitor.faults.verdict.isVisible())
    return window.monitor


def marked(monitor):
    return {
        plot.subject.name: [each.step for each in plot.panel.markers]
        for plot in monitor.grid.plots
        if plot.panel.markers
    }


def steady(kl):
    return {step: {"reward/mean": step, "kl/update": kl, "entropy": 0.6} for step in range(1, 21)}


def test_a_fault_is_marked_explained_and_cloned_with_its_fix(store, window):
    runs = make_runs(store, {"algorithm.name": "ppo", "algorithm.learning_rate": 0.03}, (4, 5), steady(0.4))
    monitor = watch(window, runs[0])
    assert marked(monitor) == {"kl/update": [7]}
    for said in ("Updates are too large", "0.4 nats", "also in seed 5", "Learning rate 0.03 → 0.001"):
        assert said in words(monitor.faults)
    press(monitor, "Clone with this fix")
    assert window.current_page() is window.setup
    assert field(window.setup, "algorithm.learning_rate").text() == "0.001"
    assert window.setup.draft.resolve().seeds == (4, 5)


def test_a_fault_appears_as_its_points_arrive_and_a_closed_card_opens_only_for_another(store, window):
    (run,) = make_runs(store, {"algorithm.name": "ppo"}, points=steady(0.01))
    monitor, writer = watch(window, run), MetricWriter(run.metrics_file)
    assert monitor.faults.verdict.text() == "No known fault" and monitor.faults.isHidden()
    writer.append(21, 3, {"kl/update": 5.0})
    until(monitor.faults.isVisible)
    press(monitor, "Hide the diagnosis")
    assert monitor.faults.isHidden() and monitor.faults.verdict.text() == "1 fault"
    writer.append(22, 3, {"loss/total": float("nan")})
    writer.close()
    until(monitor.faults.isVisible)
    assert monitor.faults.title.text() == "The loss is no longer a number"
    QTest.keyClick(monitor.faults.next, Qt.Key.Key_Space)
    assert monitor.faults.title.text() == "Updates are too large"


def test_an_alarm_plots_both_rewards_against_kl_and_names_the_last_good_checkpoint(store, window):
    points = {
        step: {
            "reward/mean": step / 40,
            "reward/judge": float(np.interp(step, (0, 15, 40), (0.3, 0.7, 0))),
            "kl/reference": step / 4,
            "response/length": 20,
        }
        for step in range(1, 41)
    }
    (run,) = make_runs(store, LANGUAGE, points=points)
    for step in (10, 30):
        run.checkpoints().save(step, lambda folder: None)
    monitor = watch(window, run)
    assert monitor.faults.checkpoint.text() == "Last good checkpoint: step 10"
    press(monitor, "Show the evidence")
    panel = monitor.grid.plots[0].panel
    assert (panel.against, [each.metric for each in panel.traces]) == (
        "kl/reference",
        ["reward/mean", "reward/judge"],
    )
    assert [each.text for each in panel.markers] == ["The reward is being hacked"]


def test_a_run_with_a_method_opens_on_its_curves_and_keeps_the_usual_four(store, window):
    metrics = {
        "reward/mean": 1,
        "eval/accuracy": 0.5,
        "curriculum/success/0": 0.1,
        "curriculum/success/1": 0.6,
    }
    (run,) = make_runs(store, LANGUAGE, points={1: metrics})
    monitor = watch(window, run)
    assert [(plot.panel.metric, len(plot.traces)) for plot in monitor.grid.plots] == [
        ("eval/accuracy", 1),
        ("curriculum/success/*", 2),
    ]
    until(lambda: monitor.progress.figures["disk"].text().endswith("kB"))
    press(monitor, "Curves")
    assert [plot.panel.metric for plot in monitor.grid.plots] == [
        "reward/mean",
        "kl/reference",
        "entropy",
        "loss/total",
    ]


def test_a_log_past_its_limits_says_so_rather_than_look_empty(store, open_window, monkeypatch):
    monkeypatch.setattr("workbench.runs.metrics.log.MOST_METRICS", 2)
    (run,) = make_runs(store, {"algorithm.name": "ppo"}, points=steady(0.01))
    window = open_window()
    window.turn_to("monitor")
    until(lambda: "has more than 2 different metrics, which is the limit" in words(window.monitor))
    assert str(run.metrics_file) in window.monitor.unread.text()


def test_one_click_starts_each_cure_and_shows_them_beside_the_original(store, window, monkeypatch):
    monkeypatch.setattr(Queue, "_ensure_dispatcher", lambda *_: None)
    vacate = occupy(Queue(store.folder))
    runs = make_runs(store, {"algorithm.name": "ppo", "algorithm.learning_rate": 0.03}, (4, 5), steady(0.4))
    press(watch(window, runs[0]), "Try the cure")
    until(lambda: window.current_page() is window.compare)
    assert set(window.compare.list.ticked()) == {run.id for run in store.runs()}
    assert sorted(run.record().seed for run in store.runs()) == [4] * 4 + [5] * 4
    Queue(store.folder).withdraw(store.runs())
    vacate()
