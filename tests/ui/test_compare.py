import shutil

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from tests.support.driving import choose, field, press, tick, type_into, until, wait, words
from tests.support.made_up_runs import make_runs
from tests.support.made_up_scores import benchmark, train_instantly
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
        "Group",
        "Evaluation return (IQM)",
        "Seeds",
        "Learning rate",
        "Time",
    ]
    assert [table.item(0, at).text() for at in columns] == ["Slow", "101  (100 to 102)", "0-2", "1e-6", "3 s"]
    reward, kl, *_ = page.view.grid.plots
    assert [len(trace.curves) for trace in reward.traces] == [3, 1]
    assert kl.message.text() == "This run logged no KL per update."
    press(page, "Options")
    choose(page.view.choices.group_by, "No grouping")
    until(lambda: len(reward.traces) == 4)


def test_side_by_side_plots_share_their_scale(page):
    tick_both(page)
    press(page, "Side by side")
    until(lambda: not page.view.is_judging and page.view.grid.is_drawn)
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
    until(lambda: page.view.grid.plots[-1].subject.name == "eval/return")


def test_runs_are_sorted_renamed_tagged_annotated_and_filtered(page, store):
    page.list.sortByColumn(1, Qt.SortOrder.AscendingOrder)
    assert names(page) == ["Slow ×3", "<i>Fast</i> & loose"]
    page.list.setCurrentItem(page.list.topLevelItem(0))
    type_into(page.runs.details.name, "Patient")
    type_into(page.runs.details.tags, "report, baseline")
    QTest.keyClicks(page.runs.details.note, "for figure 2")
    until(lambda: sum(run.labels().note == "for figure 2" for run in store.runs()) == 3)
    type_into(page.runs.search, "baseline FIGURE")
    until(lambda: names(page) == ["Patient ×3"])


def test_a_groups_note_and_tags_are_added_to_those_of_a_seed(page, store):
    run = next(run for run in store.runs() if run.record().seed == 0)
    run.write_labels(Labels(tags=["odd"], note="It stalled."))
    page.list.setCurrentItem(next(row for row in page.list.rows.values() if row.group.name == "Slow"))
    type_into(page.runs.details.tags, "report")
    QTest.keyClicks(page.runs.details.note, "Figure 2")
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
    page.splitter.setSizes([380, 780])
    wait(0)
    sizes = page.splitter.sizes()
    page.window().close()
    again = open_window()
    again.resize(page.window().size())
    again.turn_to("compare")
    until(lambda: again.compare.splitter.isVisible() and again.compare.splitter.sizes() == sizes, 10)


def test_a_run_that_the_filter_hides_cannot_be_deleted_unseen(page):
    page.list.setCurrentItem(page.list.topLevelItem(1))
    type_into(page.runs.search, "fast finished")
    assert names(page) == ["<i>Fast</i> & loose"]
    assert not page.runs.details.isVisible()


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
    assert "too few seeds to tell" in page.view.verdict.headline.text()
    make_runs(store, {"name": "<i>Fast</i> & loose", "algorithm.learning_rate": 0.01}, seeds=[10, 11])
    until(lambda: names(page) == ["<i>Fast</i> & loose ×3", "Slow ×3"])
    press(page, "Untick all")
    until(lambda: "Tick the runs to compare" in words(page))
    press(page, "Tick all")
    until(lambda: "“<i>Fast</i> & loose” is better than “Slow”\n+9 in Evaluation return" in words(page))


def test_grouping_centre_axis_and_threshold_are_chosen_and_exported_as_shown(page, tmp_path, monkeypatch):
    tick_both(page)
    view = page.view
    press(page, "Options")
    choose(view.choices.group_by, "By Learning rate")
    choose(view.choices.centre, "Median")
    choose(view.choices.against, "Against wall time")
    press(page, "Scores")
    choose(view.choices.judged_by, "Reward")
    type_into(view.scores.threshold_text, "much")
    assert "Type a number" in words(page)
    type_into(view.scores.threshold_text, "25")
    table = cells(page)
    assert table["Group"] == ["Learning rate 1e-6", "Learning rate 0.01"]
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
    type_into(other.compare.runs.details.name, "Patient")
    until(lambda: page.runs.details.name.text() == "Patient")
    for entry in page.list.topLevelItem(1).group.entries:
        shutil.rmtree(entry.run.path)
    until(lambda: cells(page)["Group"] == ["<i>Fast</i> & loose"])
    assert names(page) == ["<i>Fast</i> & loose"]


def test_groups_of_one_name_are_listed_and_drawn_by_their_difference(page, store):
    runs = [
        run for gamma in (0.9, 0.5) for run in make_runs(store, {"name": "Twin", "algorithm.gamma": gamma})
    ]
    until(lambda: names(page)[:2] == ["Twin (discount 0.5)", "Twin (discount 0.9)"])
    assert page.list.topLevelItem(0).lines() == ("Discount 0.5", "1 seed · Twin")
    page.show_runs([run.id for run in runs])
    until(lambda: cells(page).get("Group") == ["Discount 0.9", "Discount 0.5"])
    for gamma in (0.9, 0.5):
        make_runs(store, {"name": "Again", "algorithm.gamma": gamma})
    until(lambda: page.list.topLevelItem(0).lines() == ("Again", "1 seed · Discount 0.5"))


def test_several_rows_are_selected_copied_ticked_and_deleted_as_in_any_table(page, store):
    make_runs(store, {"name": "=1+1"}, points={30: {"eval/return": -5}})
    until(lambda: len(names(page)) == 3)
    page.list.setFocus()
    for key in (Qt.Key.Key_A, Qt.Key.Key_C):
        QTest.keyClick(page.list, key, Qt.KeyboardModifier.ControlModifier)
    assert [line.split("\t")[:3] for line in QApplication.clipboard().text().splitlines()] == [
        ["Run", "Score", "Status"],
        ["'=1+1", "-5", "Finished"],
        ["<i>Fast</i> & loose", "109", "Finished"],
        ["Slow", "101", "Finished"],
    ]
    QTest.keyClick(page.list, Qt.Key.Key_Space)
    assert len(page.list.ticked()) == 5
    type_into(page.runs.search, "oo")
    page.list.customContextMenuRequested.emit(page.list.rect().center())
    menu = until(QApplication.activePopupWidget)
    next(action for action in menu.actions() if action.text() == "Delete").trigger()
    menu.close()
    assert sorted(run.record().name for run in store.runs()) == ["=1+1", "Slow", "Slow", "Slow"]


def test_several_tasks_open_on_their_results_and_the_table_is_saved_in_one_click(
    page, store, tmp_path, monkeypatch
):
    scores = {("ppo", "CartPole-v1"): [475], ("dqn", "CartPole-v1"): [100]}
    runs = benchmark(store, scores | {("ppo", "Acrobot-v1"): [-100]})
    runs += make_runs(
        store, {"task.env": "Acrobot-v1", "algorithm.name": "dqn"}, points={900: {"eval/return": -400}}
    )
    until(lambda: len(names(page)) == 6)
    page.show_runs([run.id for run in runs])
    until(lambda: "“PPO” ranks first over 2 tasks" in words(page) and not page.view.is_judging)
    table = page.view.results.table
    assert [table.item(0, at).text() for at in range(4)] == ["PPO", "475.0", "-100.0", "1.00"]
    assert "1 is solved (475)" in words(page)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "mine"), ""))
    press(page, "LaTeX")
    until(lambda: "Saved as" in page.view.exporter.text())
    assert "DQN & $100.0$ & $-400.0$" in (tmp_path / "mine.tex").read_text(encoding="utf-8")
    press(page, "Curves")
    grid = page.view.grid
    until(
        lambda: [plot.panel.title for plot in grid.plots] == ["CartPole-v1", "Acrobot-v1"] and grid.is_drawn
    )
    assert [round(plot.canvas.view.viewRange()[0][1]) for plot in grid.plots] == [30, 909]
    press(page, "Behaviour")
    behaviours = page.view.behaviours
    assert [screen.run for screen in behaviours.player.screens] == [runs[0], runs[1]]
    choose(behaviours.left, "DQN on Acrobot-v1")
    assert [screen.run for screen in behaviours.player.screens] == [runs[3], runs[2]]


def test_one_click_adds_seeds_until_there_is_a_verdict(page, store, monkeypatch):
    train_instantly(monkeypatch, lambda run: 100 + run.record().seed)
    tick_both(page)
    press(page, "Add seeds until decided")
    until(lambda: "a sequential test decided at 6 and 6 seeds" in words(page))
    until(lambda: not page.view.seeds.isVisible())
    assert names(page) == ["<i>Fast</i> & loose ×6", "Slow ×6"]
