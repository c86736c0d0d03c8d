"""A dataset's row and a response to it, as a reward sees them."""

from dataclasses import replace

from workbench.data.layouts.conversion import trl_columns
from workbench.data.rows import CodeRow, PromptRow, QaRow
from workbench.rewards.scores import Attempt


def attempt_at(row: PromptRow | QaRow | CodeRow, response: str, given: str = "") -> Attempt:
    """A reward sees the whole row, with a problem's own columns under TRL's names."""
    if isinstance(row, PromptRow):
        return Attempt(row.prompt, response, row.extra, len(given))
    columns = trl_columns(replace(row, prompt=""))
    del columns["prompt"]
    if isinstance(row, QaRow):  # A user's function may ask for these by the file's names.
        columns = {**row.originals, **columns}
    return Attempt(row.prompt, response, columns, len(given))
