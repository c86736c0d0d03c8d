"""Trying a reward on one response that the user types."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from workbench.experiment.language.rewards import RewardPart
from workbench.rewards.scores import Attempt
from workbench.rewards.scoring.responses import typed_attempt
from workbench.system.translation import tr
from workbench.ui.rewards.verdict import Verdict
from workbench.ui.widgets.basic import Button, card, label, named, titled
from workbench.ui.widgets.layouts import column, holding, row
from workbench.ui.widgets.painting import fixed_font, sized

_SUM = "Pens cost $3 each. How much do 4 pens and a $2 card cost?"
_FUNCTION = "Write a function double(n) that returns twice n."
# The prompt, what is expected, and a response.
_EXAMPLES = {
    "numeric": (_SUM, "14", "The pens cost 4 * 3 = 12, and the card makes 12 + 2.\nThe answer is $14.00."),
    "program": (_SUM, "14", "pens = 4 * 3\nprint(pens + 2)"),
    "math": ("Simplify 1 / sqrt(2).", r"\frac{\sqrt{2}}{2}", r"It is \boxed{\frac{1}{\sqrt{2}}}."),
    "choice": ("Which is a metal?\nA. Neon\nB. Zinc\nC. Sulfur", "B", "The answer is zinc."),
    "qa": ("Which sea lies between Italy and Croatia?", "Adriatic Sea\nAdriatic", "The Adriatic."),
    "agent": (
        _SUM,
        "14",
        "<think>I will work it out.</think>\n"
        '<tool_call>{"name": "calculator", "arguments": {"expression": "4 * 3 + 2"}}</tool_call>\n'
        "<tool_response>14</tool_response>\n<think>That is the total.</think>\n<answer>14</answer>",
    ),
    "code": (_FUNCTION, "assert double(2) == 4\nassert double(5) == 10", "def double(n):\n    return n * n"),
    "": ("How was the film?", "", "It was a clear and helpful account of the voyage."),
}
_READ_THE_ROW = ("numeric", "math", "choice", "qa", "agent", "code", "function", "by-source", "llm-judge")


def _box(name: str, height: int = 0) -> QPlainTextEdit:
    box = named(QPlainTextEdit(tabChangesFocus=True), name)
    if height:
        box.setFixedHeight(height)
    return box


class TypedTrial(QWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._parts: Sequence[RewardPart] = ()
        self.prompt, self.expected = _box(tr("Prompt"), 84), _box(tr("Gold answer"), 84)
        self.prompt.setPlaceholderText(tr("Optional"))
        self.response = _box(tr("Response"))
        self.response.setPlaceholderText(tr("Type or paste what a model might write."))
        self.source = named(QLineEdit(placeholderText="gsm8k, hotpotqa, mbpp…"), tr("Data source"))
        self._expected_name = label("", "muted")
        self._expected = holding(column(self._expected_name, self.expected, spacing=3))
        self._source = holding(column(titled(tr("Data source"), self.source, spacing=3), None))
        self._source.setFixedWidth(170)
        self.verdict = Verdict()
        for field in (self.prompt, self.expected, self.response, self.source):
            field.textChanged.connect(self.edited)
        example = Button(tr("Fill in an example"), self._fill_in, role="tiny")
        prompt = titled(tr("Prompt"), self.prompt, spacing=3)
        given = row((prompt, 1), (self._expected, 1), self._source, spacing=12)
        response = column(row(label(tr("Response"), "muted"), None, example), self.response, spacing=3)
        fields = column(given, (response, 1), spacing=10, margins=14)
        outcome = card(column(self.verdict, None, margins=14))
        outcome.setMinimumHeight(100)
        self.setLayout(column((card(fields), 1), outcome, spacing=12))

    def fit(self, parts: Sequence[RewardPart]) -> None:
        """Ask for what this reward reads."""
        self._parts, kinds = parts, {part.kind for part in parts}
        self._expected.setVisible(bool(kinds & set(_READ_THE_ROW)))
        self._source.setVisible(bool(kinds & {"by-source", "function"}))
        name = tr("Tests") if "code" in kinds else tr("Gold answer")
        name = tr("Gold answer or tests") if "by-source" in kinds else name
        self._expected_name.setText(name)
        self.expected.setAccessibleName(name)
        self.expected.setPlaceholderText(
            "assert …" if "code" in kinds else tr("One per line, if several are correct")
        )
        is_python = "code" in kinds or any(part.kind == "numeric" and part.program for part in parts)
        fixed = sized(fixed_font(), self.font().pixelSize())
        self.response.setFont(fixed if is_python else self.font())
        self.expected.setFont(fixed if "code" in kinds else self.font())

    def is_blank(self) -> bool:
        return not self.response.toPlainText()

    def attempt(self) -> Attempt:
        prompt, expected, response = (
            box.toPlainText() for box in (self.prompt, self.expected, self.response)
        )
        source_column = next((part.source_column for part in self._parts if part.kind == "by-source"), "")
        return typed_attempt(prompt, response, expected, self.source.text(), source_column or "data_source")

    def _fill_in(self) -> None:
        kinds = [
            "agent" if part.kind == "by-source" and part.agent_turns else part.kind for part in self._parts
        ]
        kind = next((kind for kind in kinds if kind in _READ_THE_ROW), "")
        if kind not in _EXAMPLES or kind == "numeric":
            kind = "program" if any(part.program for part in self._parts) else "numeric"
        self.source.setText("gsm8k")
        for box, text in zip((self.prompt, self.expected, self.response), _EXAMPLES[kind], strict=True):
            box.selectAll()
            box.insertPlainText(text)  # Unlike setPlainText, this can be undone.
