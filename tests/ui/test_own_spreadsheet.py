"""The whole job, as a user does it: DPO on a workbook that was never meant for training."""

import random

import pytest

from tests.data.test_formats import workbook
from tests.support.driving import choose, press, start, type_into, until, words
from workbench.data.starter.sets import STARTER_SETS


@pytest.mark.slow
def test_dpo_learns_from_a_workbook_with_several_sheets_and_columns_in_plain_words(window, tmp_path):
    header = ["Ticket #", "Customer's question ", "Original reply (don't use)", "Better reply\n(edited)"]
    pairs = random.Random(0).sample(list(STARTER_SETS["starter-preferences"].rows()), 150)
    rows = [[place, pair["prompt"], pair["rejected"], pair["chosen"]] for place, pair in enumerate(pairs)]
    sheets = {
        "Read me": [["Reviewed in March"]],
        "Q1 replies": [["Support replies"], [], header, *rows, [], ["Total", 150]],
        "Q2 (draft)": [header, *rows[:3]],
    }
    window.turn_to("data")
    page = window.data
    type_into(page.source, str(workbook(tmp_path / "Replies (final) v2.xlsx", **sheets)))
    until(lambda: "each hold a table" in page.banner.text())
    choose(page.settings.sheet, "Sheet: Q1 replies")
    until(page.use.isEnabled)
    assert page.settings.roles["chosen"].currentText() == "Better reply (edited)"
    press(page, "Use in Set up")
    start(window)
    until(lambda: window.monitor.entry.record.status in ("finished", "failed"), 600)
    summary = window.monitor.entry.record.summary
    print({name: round(value, 3) for name, value in summary.items() if name.startswith(("eval/", "kl/"))})
    assert "135 rows to train on, 15 held out, 1 left out" in words(window.monitor)
    assert summary["eval/accuracy_low"] > 0.5
    assert summary["eval/loss"] < 0.4
