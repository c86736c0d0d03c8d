"""Fixed prompts followed through training on a slider: one run beside its start, or beside another run."""

import html
from collections.abc import Sequence

from PySide6.QtWidgets import QTextBrowser, QWidget

from workbench.analysis.inspection.fixed_prompts import Answers, shared_first
from workbench.runs.behaviour.samples import Sample
from workbench.system.translation import tr
from workbench.ui.behaviour.step_slider import StepSlider
from workbench.ui.widgets import formatting
from workbench.ui.widgets.basic import ComboBox, named
from workbench.ui.widgets.choices import refill
from workbench.ui.widgets.layouts import column, row
from workbench.ui.widgets.theme import theme

_LONGEST_PROMPT = 300
_LONGEST_TEXT = 10_000
_MOST_PROMPTS = 64


class SampleView(QWidget):
    def __init__(self, *choices: QWidget) -> None:
        """`choices` stand beside that of the prompt."""
        super().__init__()
        self._given: Sequence[tuple[str, Sequence[Sample]]] = ()
        self._runs: list[tuple[str, Answers]] = []
        self._prompts: list[str] = []
        self.steps = StepSlider(tr("Update to show"))
        self.steps.moved.connect(self._render)
        self.prompt = ComboBox(tr("Prompt to follow"))
        self.prompt.activated.connect(self._offer_steps)
        self.text = named(QTextBrowser(openLinks=False), tr("Generated text"))
        self.text.setProperty("role", "bare")
        self.setLayout(
            column(self.steps, row(*((each, 1) for each in (self.prompt, *choices))), (self.text, 1))
        )
        self._offer_steps()
        theme().changed.connect(self._render)

    def show_runs(self, runs: Sequence[tuple[str, Sequence[Sample]]]) -> None:
        """Each run's title and samples."""
        if [(title, id(samples)) for title, samples in runs] == [(a, id(b)) for a, b in self._given]:
            return
        self._given, self._runs = runs, [(title, Answers(samples)) for title, samples in runs]
        self._prompts = shared_first([answers for _, answers in self._runs])[:_MOST_PROMPTS]
        titles = {prompt: _ending(" ".join(prompt.split()), 90) for prompt in self._prompts}
        refill(self.prompt, {None: tr("All prompts"), **titles})
        self._offer_steps()

    def show_step(self, step: float | None) -> None:
        if step != self.steps.wanted:
            self.steps.go_to(step)
            self._render()

    def _followed(self) -> list[str]:
        return [self.prompt.currentData()] if self.prompt.currentIndex() > 0 else self._prompts

    def _offer_steps(self) -> None:
        steps = {step for _, run in self._runs for prompt in self._followed() for step in run.steps(prompt)}
        self.steps.offer(sorted(steps))
        self.steps.setVisible(bool(steps))
        self.prompt.setVisible(bool(steps))
        self._render()

    def _render(self) -> None:
        titles = [_paragraph(title, _faint()) for title, _ in self._runs]
        blocks = [_columns(titles)] if len(titles) > 1 and self._prompts else []
        for prompt in self._followed():
            shown = _ending(prompt.strip(), _LONGEST_TEXT if self.prompt.currentIndex() else _LONGEST_PROMPT)
            blocks.append(_paragraph(shown, f"font-weight: 600; margin-top: {16 if blocks else 0}px"))
            blocks.append(self._answers(prompt, self.steps.step or 0))
        if not blocks:  # Qt would cut a placeholder off after its first line.
            blocks = [_paragraph(tr("Answers to a few held-out prompts appear here as it trains."), _faint())]
        position = self.text.verticalScrollBar().value()
        self.text.setHtml("".join(blocks))
        self.text.verticalScrollBar().setValue(position)

    def _answers(self, prompt: str, step: int) -> str:
        if len(self._runs) == 1:
            run = self._runs[0][1]
            now = run.at(prompt, step)
            before = run.at(prompt, 0) if now and now[0].step else []
            return "".join([*(_response(each, is_past=True) for each in before), *map(_response, now)])
        missing = _paragraph(tr("It has no answer to this prompt at this step."), _faint())
        return _columns(["".join(map(_response, run.at(prompt, step))) or missing for _, run in self._runs])


def _columns(cells: Sequence[str]) -> str:
    row = "".join(
        f"<td width='{100 // len(cells)}%' style='padding-right: 12px'>{cell}</td>" for cell in cells
    )
    return f"<table width='100%' cellspacing='0'><tr>{row}</tr></table>"


def _faint() -> str:
    return f"color: {theme().colours.muted}; font-size: 12px; margin-top: 4px"


def _response(sample: Sample, is_past: bool = False) -> str:
    colours, shown = theme().colours, list(sample.scores.items())[:24]
    if len(shown) == 2 and shown[0][1] == shown[1][1]:
        shown.pop()  # A reward of one part would be said twice.
    when = tr("After {updates}", updates=formatting.plural(sample.step, "update"))
    figures = [f"{'KL' if name == 'kl' else name} {formatting.number(value)}" for name, value in shown]
    when = when if sample.step else tr("Before training")
    title = " · ".join(filter(None, [when, *figures, sample.source]))
    heading, body = (colours.muted,) * 2 if is_past else (colours.accent_text, colours.text)
    note = "" if is_past else tr(sample.note)
    return (
        _paragraph(title, f"margin-top: 5px; font-size: 11px; color: {heading}")
        + _paragraph(sample.response.strip() or tr("(empty)"), f"color: {body}")
        + (_paragraph(note, f"font-size: 11px; color: {colours.muted}") if note else "")
    )


def _ending(text: str, longest: int) -> str:
    return text if len(text) <= longest else "…" + text[-longest:]


def _paragraph(text: str, style: str) -> str:
    return (
        f"<p style='margin: 0; white-space: pre-wrap; {style}'>{html.escape(text[: _LONGEST_TEXT + 1])}</p>"
    )
