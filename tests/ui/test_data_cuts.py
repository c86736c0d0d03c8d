"""Where the Data page says that a demonstration is cut."""

# ruff: noqa: F811

import pytest

from tests.support.driving import press, type_into, until
from tests.ui.test_language_pages import runs_model, show  # noqa: F401
from workbench.experiment.editing.draft import Draft
from workbench.experiment.files.presets import locate_experiment
from workbench.experiment.files.toml_files import read_experiment
from workbench.ui.data.page import DataPage


def test_a_solution_is_shown_cut_at_each_start_and_set_up_gets_a_verifier(
    runs_model, show, write_rows, tiny_gpt2
):
    rows = [{"question": f"Sum {n}?", "answer": "First <b>.\nSecond.\nThird.\n#### 7"} for n in range(3)]
    page = show(DataPage(runs_model))
    page.settings.model.set_model(str(tiny_gpt2))
    type_into(page.source, write_rows(rows))
    until(page.use.isEnabled)
    panel = page.findings.row
    press(panel, "Curriculum")
    assert "Start 0–1 · only the prompt is given\nFirst <b>.\nStart 2 ·" in panel.text.toPlainText()
    type_into(panel.starts, "2")
    assert panel.text.toPlainText().endswith("Second.\nStart 1 · the text above is given\nThird.\n#### 7")

    sent = []
    page.use_requested.connect(sent.append)
    press(page, "Use in Set up")
    draft = Draft.for_data(None, sent[0].pop("kind"), sent[0])
    draft.set("algorithm.curriculum", "mixed")
    experiment = draft.resolve().experiment
    assert (experiment.task.reward[0].kind, experiment.algorithm.curriculum_starts) == ("numeric", 2)


@pytest.mark.slow
def test_an_agents_rows_open_as_problems_whose_tool_output_is_not_trained(runs_model, show):
    page = show(DataPage(runs_model))
    page.open_source(read_experiment(locate_experiment("starter-agent")).experiment.document())
    panel = page.findings.row
    until(lambda: panel.heading.text() == "As the model sees it")
    assert page.settings.chosen_kind() == "qa"
    marks = {tag: panel.text.document().find(tag).charFormat() for tag in ("<tool_call>", "<tool_response>")}
    assert [mark.background().color().alpha() < 255 for mark in marks.values()] == [True, False]
