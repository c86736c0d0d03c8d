"""The Data page, the Playground, the model picker and the estimate, used as a person uses them."""

# ruff: noqa: F811

import csv
import json

import psutil
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from tests.language.conftest import make_tiny_model, tiny_gpt2, tune, write_rows  # noqa: F401
from tests.language.stand_in_hub import hub  # noqa: F401
from workbench.language.downloads import cached_model
from workbench.ui.background import Service
from workbench.ui.data.page import DataPage
from workbench.ui.library import Library
from workbench.ui.models.estimate import EstimateStrip
from workbench.ui.models.picker import ModelPicker
from workbench.ui.playground.page import PlaygroundPage
from workbench.ui.theme import theme

PATIENCE = 90_000  # the first answer waits for torch to load


@pytest.fixture
def library(qapp, store):
    theme()
    library = Library(store)
    yield library
    library.shut_down()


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


@pytest.fixture
def user(qtbot):
    class User:
        def click(self, button):
            qtbot.mouseClick(button, Qt.MouseButton.LeftButton)

        def type(self, field, text, enter=True):
            field.selectAll()
            qtbot.keyClicks(field, text)
            if enter:
                qtbot.keyClick(field, Qt.Key.Key_Return)

        def pick(self, box, text):
            """By the first letters of its title."""
            qtbot.keyClicks(box, text)

        def wait(self, condition):
            qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    return User()


def cells(table, column):
    return [table.model().index(row, column).data() for row in range(table.model().rowCount())]


def test_a_messy_table_is_corrected_checked_tokenised_and_sent_to_set_up(
    library, show, user, tmp_path, tiny_gpt2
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
    page = show(DataPage(library))
    page.settings.model.set_model(str(tiny_gpt2))
    user.type(page.source, str(tmp_path / "pairs.csv"))
    user.wait(lambda: page.checks.status.text() == "Broken rows")
    assert "GB18030, separated by semicolons" in page.settings.format.text()
    assert "2 pairs have no prompt" in page.checks.warning.text()
    assert "row 5: column 'Rejected' is missing" in page.banner.text()
    assert not page.use.isEnabled()

    user.pick(page.settings.roles["prompt"], "A")
    user.type(page.settings.max_length, "32")
    user.wait(
        lambda: (
            page.lengths.status.text() == "1 row cut" and page.row.heading.text() == "As the model sees it"
        )
    )
    assert (page.checks.rows.value.text(), page.checks.usable.value.text()) == ("4", "2")
    assert cells(page.browser.usable, 1) == ["你好吗？", "Count"]
    assert cells(page.browser.left_out, 1) == ["Identical pair", "Missing column"]
    assert cells(page.browser.cut, 0) == ["3"]
    document = page.row.text.document()
    assert "<b>很好</b><|end|>" in document.toPlainText()
    is_marked = {text: document.find(text).charFormat().background().color().alpha() < 255 for text in "吗很"}
    assert is_marked == {"吗": False, "很": True}

    user.click(page.browser.tabs.buttons[1])
    assert "row 4: the chosen and rejected answers are identical" in page.row.text.toPlainText()
    sent = []
    page.use_requested.connect(sent.append)
    user.click(page.skip_broken)
    user.click(page.use)
    expected = {"kind": "preference", "task.columns": {"prompt": "Ask"}, "task.skip_broken_rows": True}
    assert sent[0] == sent[0] | expected | {"algorithm.max_length": 32}


def test_a_source_that_cannot_be_read_is_explained_in_place_and_can_be_mended(
    library, show, user, write_rows
):
    page = show(DataPage(library))
    user.type(page.source, "absent.jsonl")
    user.wait(lambda: "no file or folder 'absent.jsonl'" in page.banner.text())
    name = write_rows([{"a": f"Question {i}", "b": "Answer"} for i in range(6000)])
    page.open_source({"task": {"dataset": name}, "algorithm": {"name": "ppo"}})
    user.wait(lambda: "needs a column for 'prompt'" in page.banner.text())
    user.pick(page.settings.roles["prompt"], "a")
    user.wait(page.use.isEnabled)
    assert (page.banner.text(), page.checks.usable.value.text()) == ("", "6,000")
    assert len(page.browser.usable.items) == 5000


def test_checkpoints_answer_side_by_side_are_scored_and_exported(
    library, show, user, tune, tmp_path, monkeypatch
):
    reward_model, tuned = tune("reward-model"), tune("sft", {"algorithm.learning_rate": 0.03})
    library.refresh()
    user.wait(
        lambda: all(entry.record.step for entry in library.entries.values()) and len(library.entries) == 2
    )
    page = show(PlaygroundPage(library))
    duel = page.duel
    assert [side.checkpoint.currentText() for side in (duel.left, duel.right)] == [
        "Before training",
        "Last: step 3",
    ]
    user.wait(duel.prompt.toPlainText)  # a held-out prompt is suggested
    user.type(duel.prompt, "How do I fix my bike?", enter=False)
    user.type(duel.length, "6")
    user.pick(duel.scorer, duel.scorer.itemText(1)[0])
    lengths = []
    duel.left.text.textChanged.connect(lambda: lengths.append(duel.left.answer and duel.left.answer.tokens))
    user.click(duel.generate)
    assert duel.generate.text() == "Stop"
    user.wait(lambda: not duel.is_busy)
    assert set(lengths) >= {1, 2, 3}
    assert duel.left.answer.text != duel.right.answer.text
    assert duel.left.reward.text().startswith("Reward ")
    assert duel.left.reward.text() != duel.right.reward.text()

    user.type(duel.length, "400")
    user.click(duel.generate)
    user.click(duel.generate)
    assert (duel.generate.text(), duel.left.status.text()) == ("Generate", "stopped")

    (tmp_path / "out").mkdir()
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path / "out"))
    assert not duel.left.export.isEnabled()
    assert not duel.right.export.adapter.isEnabled()
    duel.right.export.whole.trigger()
    user.click(page.tabs.buttons[1])
    user.wait(lambda: page.report.report and "exported" in duel.right.banner.text())
    assert json.loads((tmp_path / "out" / "config.json").read_text())["model_type"] == "gpt2"
    assert page.report.accuracy.value.text().startswith(
        f"{reward_model.record().summary['eval/accuracy']:.1%}"
    )
    assert len(page.report.pairs.items) == 4
    page.open_run(tuned)
    assert duel.isVisible()


def test_a_download_shows_progress_can_be_cancelled_and_tried_again(library, show, user, hub):
    hub.may_finish.clear()
    picker = show(ModelPicker(None, library, "starter"))
    user.wait(picker.list.currentItem)
    assert (picker.list.currentItem().text(0), picker.choose.text()) == ("Starter model", "Choose")
    user.type(picker.search, "owner/absent")
    user.wait(lambda: "no model 'owner/absent'" in picker.banner.text())
    user.type(picker.search, "owner/model")
    user.wait(lambda: "10 MB of 24 MB" in picker.progress.activity.text())
    user.click(picker.cancel)
    assert picker.isVisible()
    assert "cancelled" in picker.banner.text()
    user.wait(lambda: not any("downloads" in " ".join(child.cmdline()) for child in running_children()))
    assert cached_model("owner/model") is None
    hub.may_finish.set()
    user.click(picker.choose)
    user.wait(lambda: picker.chosen)
    assert picker.chosen == "owner/model"
    assert cached_model("owner/model")


def running_children():
    return [child for child in psutil.Process().children() if child.status() != psutil.STATUS_ZOMBIE]


def test_the_estimate_says_whether_a_run_fits_and_offers_the_cure(library, show, user, tiny_gpt2):
    strip = show(EstimateStrip(library))
    document = {"task": {"kind": "language", "model": str(tiny_gpt2)}, "algorithm": {"name": "sft"}}
    strip.show_for(document)
    user.wait(lambda: strip.verdict.text() != "Estimating…")
    assert strip.verdict.text() == "Fits"
    assert not strip.apply.isVisible()
    document["algorithm"]["batch_size"] = 2**21
    strip.show_for(document | {"training": {"steps": 1}})
    user.wait(lambda: strip.verdict.text() != "Estimating…")
    assert strip.verdict.text() == "Will not fit"
    changes = []
    strip.changes_requested.connect(changes.append)
    user.click(strip.apply)
    assert f"gradient accumulation to {changes[0]['training.gradient_accumulation']}" in strip.advice.text()
