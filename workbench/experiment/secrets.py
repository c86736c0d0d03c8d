"""Keeping secrets out of an experiment, which every run stores."""

from workbench.experiment.documents import flatten
from workbench.experiment.settings import Document
from workbench.system.errors import InputError
from workbench.system.secrets import hide_tokens


def refuse_tokens(document: Document) -> None:
    """A run keeps its experiment word for word, so a token in a setting cannot be hidden afterwards."""
    for key, value in flatten(document).items():
        if isinstance(value, str | list) and hide_tokens(str(value)) != str(value):
            raise InputError(
                "This holds an access token, which would be saved with the run. Take it out, and give it "
                "through an environment variable or `hf auth login`.",
                key,
            )
