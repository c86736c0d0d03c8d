"""The Data page, the Playground, the model picker and the estimate, used as a person uses them."""

# ruff: noqa: F811

import csv
import json

import psutil
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from tests.models.stand_in_hub import hub  # noqa: F401
from tests.support.driving import choose, type_into, until
from workbench.models.downloads import cached_model
from workbench.ui.background.calls import Service
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.data.page import DataPage
from workbench.ui.models.estimate import EstimateStrip
from workbench.ui.models.picker import ModelPicker
from workbench.ui.playground.page import PlaygroundPage
from workbench.ui.widgets.theme import theme


@pytest.fixture
def runs_model(qapp, store):
    theme()
    runs_model = RunsModel(store)
    yield runs_model
    runs_model.shut_down()


@pytest.fixture
def show(qtbot):
    def stop_services(widget):
        for service in widget.findChildren(Service):
            service.stop()

    def show(widget):
        qtbot.addWidget(widget, before_close_func=stop_services)
        widget.resize(1200, 690)
        widget.show()
        return widget

    return show


def click(button):
    QTest.mouseClick(button, Qt.MouseButton.LeftButton, pos=QPoint(8, button.height() // 2))


def cells(table, column):
    return [table.model().index(row, column).data() for row in range(table.model().rowCount())]


def test_a_messy_table_is_corrected_checked_tokenised_and_sent_to_set_up(
    runs_model, show, tmp_path, tiny_gpt2
):
    rows = [
        ["Ask", "Chosen", "Rejected"],
        ["你好吗？", "<b>很好</b>", "不好"],
        ["Count", "1234567890" * 4, "No"],
        ["Same", "a", "a"],
        ["Short", "only"],
    ]
    with (tmp_path / "pairs.csv").open("w", encoding="gb18030", newline="") as file:
        csv.writer(file, delimiter=";").writerows(rows)
    page = show(DataPage(runs_model))
    page.settings.model.set_model(str(tiny_gpt2))
    type_into(page.source, str(tmp_path / "pairs.csv"))
    until(lambda: page.findings.checks.status.text() == "Broken rows")
    assert "GB18030, separated by semicolons" in page.settings.format.text()
    assert "2 pairs have no prompt" in page.findings.checks.warning.text()
    assert "row 5: column 'Rejected' is missing" in page.banner.text()
    assert not page.use.isEnabled()

    choose(page.settings.roles["prompt"], "Ask")
    type_into(page.settings.max_length, "32")
    until(
        lambda: (
            page.findings.lengths.status.text() == "1 row truncated"
            and page.findings.row.heading.text() == "As the model sees it"
        )
    )
    assert (page.findings.checks.rows.value.text(), page.findings.checks.usable.value.text()) == ("4", "2")
    assert cells(page.findings.browser.usable, 1) == ["你好吗？", "Count"]
    assert cells(page.findings.browser.left_out, 1) == ["Identical pair", "Missing column"]
    assert cells(page.findings.browser.cut, 0) == ["3"]
    document = page.findings.row.text.document()
    assert "<b>很好</b><|end|>" in document.toPlainText()
    is_marked = {text: document.find(text).charFormat().background().color().alpha() < 255 for text in "吗很"}
    assert is_marked == {"吗": False, "很": True}

    click(page.findings.browser.tabs.buttons[1])
    assert "row 4: the chosen and rejected answers are identical" in page.findings.row.text.toPlainText()
    sent = []
    page.use_requested.connect(sent.append)
    click(page.skip_broken)
    click(page.use)
    expected = {"kind": "preference", "task.columns": {"prompt": "Ask"}, "task.skip_broken_rows": True}
    assert sent[0] == sent[0] | expected | {"algorithm.max_length": 32}


def test_a_source_that_cannot_be_read_is_explained_in_place_and_can_be_fixed(runs_model, show, write_rows):
    page = show(DataPage(runs_model))
    type_into(page.source, "absent.jsonl")
    until(lambda: "no file or folder 'absent.jsonl'" in page.banner.text())
    name = write_rows([{"a": f"Question {i}", "b": "Answer"} for i in range(6000)])
    page.open_source({"task": {"dataset": name}, "algorithm": {"name": "ppo"}})
    until(lambda: "needs a column for 'prompt'" in page.banner.text())
    assert "passage" not in page.settings.roles
    click(page.settings.more_roles)
    assert "passage" in page.settings.roles
    choose(page.settings.roles["prompt"], "a")
    until(page.use.isEnabled)
    assert (page.banner.text(), page.findings.checks.usable.value.text()) == ("", "6,000")
    assert len(page.findings.browser.usable.items) == 5000


def test_checkpoints_answer_side_by_side_are_scored_and_exported(
    runs_model, show, tune, train, tmp_path, monkeypatch
):
    reward_model, tuned = tune("reward-model"), tune("sft", {"algorithm.learning_rate": 0.03})
    runs_model.refresh()
    until(
        lambda: (
            all(entry.record.step for entry in runs_model.entries.values()) and len(runs_model.entries) == 2
        )
    )
    page = show(PlaygroundPage(runs_model))
    side_by_side = page.side_by_side
    assert [side.checkpoint.currentText() for side in (side_by_side.left, side_by_side.right)] == [
        "Before training",
        "Last: step 3",
    ]
    until(side_by_side.prompt.toPlainText)  # a held-out prompt is suggested
    side_by_side.prompt.selectAll()
    QTest.keyClicks(side_by_side.prompt, "How do I fix my bike?")
    type_into(side_by_side.length, "6")
    choose(side_by_side.scorer, side_by_side.scorer.itemText(1))
    lengths = []
    side_by_side.left.text.textChanged.connect(
        lambda: lengths.append(side_by_side.left.answer and side_by_side.left.answer.tokens)
    )
    click(side_by_side.generate)
    assert side_by_side.generate.text() == "Stop"
    until(lambda: not side_by_side.is_busy)
    assert len(set(lengths) - {None}) >= 3  # It is shown as it grows.
    assert side_by_side.left.answer.text != side_by_side.right.answer.text
    assert side_by_side.left.reward.text().startswith("Reward ")
    assert side_by_side.left.reward.text() != side_by_side.right.reward.text()

    type_into(side_by_side.length, "400")
    click(side_by_side.generate)
    click(side_by_side.generate)
    assert (side_by_side.generate.text(), side_by_side.left.status.text()) == ("Generate", "stopped")

    (tmp_path / "out").mkdir()
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path / "out"))
    assert not side_by_side.left.export.isEnabled()
    assert not side_by_side.right.export.forms["adapter"].isEnabled()
    side_by_side.right.export.forms["safetensors"].trigger()
    click(page.tabs.buttons[2])
    until(lambda: page.report.report and "exported" in side_by_side.right.banner.text())
    assert json.loads((tmp_path / "out" / "config.json").read_text())["model_type"] == "gpt2"
    assert page.report.accuracy.value.text().startswith(
        f"{reward_model.record().summary['eval/accuracy']:.1%}"
    )
    assert len(page.report.pairs.items) == 4
    page.open_run(tuned)
    assert side_by_side.isVisible()

    # A reward that is the user's own code runs only with leave.
    script = tmp_path / "reward.py"
    script.write_text("def score(prompt, response):\n    return 7\n")
    document = tuned.document() | {"algorithm": {"name": "ppo", "batch_size": 2, "max_new_tokens": 2}}
    (ppo,) = train(
        document, {"task.reward": [{"kind": "function", "function": f"{script}:score"}], "training.steps": 1}
    )
    script.write_text(script.read_text() + f"open({str(tmp_path / 'ran')!r}, 'w').close()\n")
    runs_model.refresh()
    until(lambda: side_by_side.scorer.findData(ppo.id) > 0)
    page.open_run(ppo)
    type_into(side_by_side.length, "2")
    click(side_by_side.generate)
    until(lambda: "runs Python code" in side_by_side.banner.text())
    assert not (tmp_path / "ran").exists()
    click(side_by_side.allow_code)
    until(lambda: side_by_side.right.reward.text() == "Reward 7")
    assert (tmp_path / "ran").exists()


def test_a_download_shows_progress_can_be_cancelled_and_tried_again(runs_model, show, hub):
    hub.may_finish.clear()
    children = set(psutil.Process().children())
    picker = show(ModelPicker(None, runs_model, "starter"))
    until(picker.list.currentItem)
    assert (picker.list.currentItem().text(0), picker.choose.text()) == ("Starter model", "Choose")
    type_into(picker.search, "owner/absent")
    until(lambda: "no model 'owner/absent'" in picker.banner.text())
    type_into(picker.search, "owner/model")
    until(lambda: "10 MB of 24 MB" in picker.progress.activity.text())
    click(picker.cancel)
    assert picker.isVisible()
    assert "cancelled" in picker.banner.text()
    until(lambda: set(psutil.Process().children()) <= children)
    assert cached_model("owner/model") is None
    hub.may_finish.set()
    click(picker.choose)
    until(lambda: picker.chosen)
    assert picker.chosen == "owner/model"
    assert cached_model("owner/model")


@pytest.mark.slow
def test_the_estimate_says_whether_a_run_fits_and_offers_a_fix(runs_model, show, tiny_gpt2):
    strip = show(EstimateStrip(runs_model))
    document = {"task": {"kind": "language", "model": str(tiny_gpt2)}, "algorithm": {"name": "sft"}}
    strip.show_for(document)
    until(lambda: strip.verdict.text() != "Estimating…")
    assert strip.verdict.text() == "Fits"
    assert not strip.apply.isVisible()
    document["algorithm"]["batch_size"] = 2**21
    strip.show_for(document | {"training": {"steps": 1}})
    until(lambda: strip.verdict.text() != "Estimating…")
    assert strip.verdict.text() == "Will not fit"
    changes = []
    strip.changes_requested.connect(changes.append)
    click(strip.apply)
    assert f"gradient accumulation to {changes[0]['training.gradient_accumulation']}" in strip.advice.text()
