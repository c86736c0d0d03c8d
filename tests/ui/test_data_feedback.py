"""Labelled answers and a system prompt on the Data page."""

# ruff: noqa: F811

import pytest

from tests.support.driving import press, type_into, until
from tests.ui.test_language_pages import runs_model, show  # noqa: F401
from workbench.experiment.editing.draft import Draft
from workbench.ui.data.page import DataPage


@pytest.mark.slow
def test_thumbs_open_as_feedback_and_set_up_gets_kto_and_the_system_prompt(
    runs_model, show, write_rows, tiny_gpt2
):
    rows = [{"question": f"Why {n}?", "reply": "Just so.", "thumbs": "👍👎"[n == 0]} for n in range(4)]
    page = show(DataPage(runs_model))
    page.settings.model.set_model(str(tiny_gpt2))
    type_into(page.source, write_rows(rows))
    until(page.use.isEnabled)
    assert page.settings.roles["label"].currentText() == "thumbs"
    assert page.findings.checks.good.value.text() == "75%"
    type_into(page.settings.system_prompt, "Be <b>brief.")
    until(lambda: "Be <b>brief.\n\nWhy 0?" in page.findings.row.text.toPlainText())

    sent = []
    page.use_requested.connect(sent.append)
    press(page, "Use in Set up")
    experiment = Draft.for_data(None, sent[0].pop("kind"), sent[0]).resolve().experiment
    assert (experiment.algorithm.name, experiment.task.system_prompt) == ("kto", "Be <b>brief.")
