import shutil

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from tests.support.driving import choose, field, press, tick, type_into, until, wait, words
from tests.support.made_up_runs import make_runs
from workbench.runs.record import Labels


@pytest.fixture
def page(store, open_window):
    make_runs(store, {"name": "Slow", "algorithm.learning_rate": 1e-6}, seeds=range(3))
    make_runs(store, {"name": "<i>Fast</i> & loose", "algorithm.learning_rate": 0.01}, seeds=[9])
    window = open_window()
    press(window.sidebar, "Compare")
    until(lambda: len(window.compare.list.rows) == 2)
    return window.compare


def names(page):
    rows = map(page.list.topLevelItem, range(page.list.topLevelItemCount()))
    return [row.text(0) for row in rows if not row.isHidden()]


def tick_both(page):
    for row in page.list.rows.values():
        tick(page.list, row)
    grid = page.view.grid
    until(
        lambda: grid.plots and sum(len(trace.curves) for trace in grid.plots[0].traces) == 4 and grid.is_drawn
    )
    until(lambda: not page.view.is_judging)


def test_ticked_runs_are_overlaid_with_their_scores_and_only_the_settings_that_differ(page):
    tick_both(page)
    table = page.view.summary.table
    columns = range(table.columnCount())
    assert [table.horizontalHeaderItem(at).text() for at in columns] == [
        "Run",
        "Evaluation return (IQM)",
        "Learning rate",
        "Seeds",
        "Time",
    ]
    assert [table.item(0, at).text() for at in columns] == ["Slow", "101  (100 to 102)", "1e-6", "0-2", "3 s"]
    reward, kl, *_ = page.view.grid.plots
    assert [len(trace.curves) for trace in reward.traces] == [3, 1]
    assert kl.message.text() == "This run logged no KL per update."
    choose(page.view.choices.group_by, "No grouping")
    assert len(reward.traces) == 4


def test_side_by_side_plots_share_their_scale(page):
    tick_both(page)
    press(page, "Side by side")
    until(lambda: page.view.grid.is_drawn)
    left, right, *_ = page.view.grid.plots
    assert [[trace.label for trace in plot.traces] for plot in (left, right)] == [
        ["Slow"],
        ["<i>Fast</i> & loose"],
    ]
    assert left.canvas.view.viewRange() == right.canvas.view.viewRange()


def test_any_other_metric_is_drawn_on_demand(page):
    tick_both(page)
    page.view.controls.fill_menu()
    next(
        action for action in page.view.controls.menu.actions() if action.text() == "Evaluation return"
    ).trigger()
    assert page.view.grid.plots[-1].subject.name == "eval/return"


def test_runs_are_sorted_renamed_tagged_annotated_and_filtered(page, store):
    page.list.sortByColumn(1, Qt.SortOrder.AscendingOrder)
    assert names(page) == ["Slow ×3", "<i>Fast</i> & loose"]
    page.list.setCurrentItem(page.list.topLevelItem(0))
    type_into(page.details.name, "Patient")
    type_into(page.details.tags, "report, baseline")
    QTest.keyClicks(page.details.note, "for figure 2")
    until(lambda: sum(run.labels().note == "for figure 2" for run in store.runs()) == 3)
    type_into(page.search, "baseline FIGURE")
    until(lambda: names(page) == ["Patient ×3"])


def test_a_groups_note_and_tags_are_added_to_those_of_a_seed(page, store):
    run = next(run for run in store.runs() if run.record().seed == 0)
    run.write_labels(Labels(tags=["odd"], note="It stalled."))
    page.list.setCurrentItem(next(row for row in page.list.rows.values() if row.group.name == "Slow"))
    type_into(page.details.tags, "report")
    QTest.keyClicks(page.details.note, "Figure 2")
    until(lambda: run.labels() == Labels(tags=["report", "odd"], note="Figure 2\nIt stalled."))


def test_delete_can_be_undone(page, store):
    page.list.setCurrentItem(page.list.topLevelItem(1))
    press(page, "Delete")
    until(lambda: len(names(page)) == 1)
    assert len(store.runs()) == 1
    press(page, "Undo")
    until(lambda: "Slow ×3" in names(page))


def answered(page, button, answer):
    """Presses the button, answers the question that it asks, and returns the question."""
    asked = []

    def reply():
        asked.append(words(box := QApplication.activeModalWidget()))
        press(box, answer)

    QTimer.singleShot(0, reply)
    press(page, button)
    return until(lambda: asked)[0]


def test_deleting_a_run_that_others_start_from_names_them_and_asks(page, store):
    slow = next(entry.run for entry in store.listing().entries if entry.name == "Slow")
    (child,) = make_runs(store, {"name": "Its child"})
    child.write_record(child.record().model_copy(update={"parents": {"task.model": slow.id}}))
    until(lambda: "Its child" in names(page))
    page.list.setCurrentItem(page.list.topLevelItem(names(page).index("Slow ×3")))
    assert "Its child" in answered(page, "Delete", "Cancel")
    assert slow.path.exists()
    answered(page, "Delete", "Delete")
    assert not slow.path.exists()


def test_cloning_a_strangers_run_asks_about_its_code(page, store):
    for run in store.runs():
        run.experiment_file.write_text(run.experiment_file.read_text().replace("CartPole-v1", "theirs:Cart"))
    page.list.setCurrentItem(page.list.topLevelItem(1))
    assert "theirs:Cart" in answered(page, "Clone", "Cancel")
    assert page.isVisible()
    answered(page, "Clone", "Trust it")
    until(lambda: not page.isVisible())


def test_a_run_is_cloned_into_set_up_with_its_seeds(page):
    page.list.setCurrentItem(page.list.topLevelItem(1))
    press(page, "Clone")
    wait(0)
    assert [field(page.window(), key).text() for key in ("name", "algorithm.learning_rate", "seeds")] == [
        "Slow",
        "1e-6",
        "0-2",
    ]


def test_a_damaged_run_is_reported_and_the_others_stay(page, store):
    (make_runs(store)[0].path / "run.json").write_text("")
    until(lambda: "1 run did not open" in words(page) and len(names(page)) == 2)


def test_the_window_remembers_its_layout(page, open_window):
    page.splitter.setSizes([340, 820])
    wait(0)
    sizes = page.splitter.sizes()
    page.window().close()
    again = open_window()
    again.resize(page.window().size())
    again.turn_to("compare")
    until(lambda: again.compare.splitter.isVisible() and again.compare.splitter.sizes() == sizes, 10)


def test_a_run_that_the_filter_hides_cannot_be_deleted_unseen(page):
    page.list.setCurrentItem(page.list.topLevelItem(1))
    type_into(page.search, "fast finished")
    assert names(page) == ["<i>Fast</i> & loose"]
    assert not page.details.isVisible()


def cells(page):
    until(lambda: not page.view.is_judging)
    table = page.view.summary.table
    return {
        table.horizontalHeaderItem(column).text(): [
            table.item(row, column).text() for row in range(table.rowCount())
        ]
        for column in range(table.columnCount())
    }


def test_the_verdict_follows_the_seeds_as_they_arrive(page, store):
    tick_both(page)
    assert "too few seeds to tell" in page.view.summary.verdict.text()
    make_runs(store, {"name": "<i>Fast</i> & loose", "algorithm.learning_rate": 0.01}, seeds=[10, 11])
    until(lambda: names(page) == ["<i>Fast</i> & loose ×3", "Slow ×3"])
    press(page, "Untick all")
    until(lambda: "Tick the runs to compare" in words(page))
    press(page, "Tick all")
    until(lambda: "“<i>Fast</i> & loose” is better than “Slow”: +9 in Evaluation return" in words(page))


def test_grouping_centre_axis_and_threshold_are_chosen_and_exported_as_shown(page, tmp_path, monkeypatch):
    tick_both(page)
    view = page.view
    choose(view.choices.group_by, "By Learning rate")
    choose(view.choices.centre, "Median")
    choose(view.choices.against, "Against wall time")
    press(page, "Scores")
    choose(view.scores.judged_by, "Reward")
    type_into(view.scores.threshold_text, "much")
    assert "Type a number" in words(page)
    type_into(view.scores.threshold_text, "25")
    table = cells(page)
    assert table["Run"] == ["learning_rate 1e-6", "learning_rate 0.01"]
    assert (table["Steps to 25"], table["Time to 25"]) == (["30", "20"], ["3 s", "2 s"])
    until(lambda: view.grid.is_drawn)
    assert view.grid.plots[0].outlines[0].x.tolist() == [1, 2, 3]
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "mine"), ""))
    view.exporter.menu(view).actions()[0].trigger()
    until(lambda: "Saved as" in view.exporter.text())
    choices = "--metric=reward/mean --group-by=algorithm.learning_rate --centre=median --threshold=25.0"
    assert choices in (tmp_path / "mine.html").read_text(encoding="utf-8")


def test_one_seed_is_unticked_under_its_group(page):
    tick_both(page)
    (group := page.list.topLevelItem(1)).setExpanded(True)
    tick(page.list, group.child(2))
    until(lambda: cells(page)["Seeds"] == ["0-1", "9"])
    assert group.checkState(0) == Qt.CheckState.PartiallyChecked


def test_disk_use_and_ways_to_resume_are_shown(page):
    page.list.setCurrentItem(page.list.topLevelItem(1))
    until(lambda: "4 runs, " in words(page) and page.list.topLevelItem(1).text(4).endswith(" kB"))
    press(page, "Train further…")
    until(lambda: QApplication.activeModalWidget()).close()


def test_a_second_window_sees_a_rename_and_outlives_a_run_that_is_deleted_under_it(page, store, open_window):
    tick_both(page)
    (other := open_window()).turn_to("compare")
    until(lambda: len(other.compare.list.rows) == 2)
    for each in (page, other.compare):
        each.list.setCurrentItem(each.list.topLevelItem(1))
    type_into(other.compare.details.name, "Patient")
    until(lambda: page.details.name.text() == "Patient")
    for entry in page.list.topLevelItem(1).group.entries:
        shutil.rmtree(entry.run.path)
    until(lambda: cells(page)["Run"] == ["<i>Fast</i> & loose"])
    assert names(page) == ["<i>Fast</i> & loose"]
