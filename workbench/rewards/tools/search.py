"""BM25 search over the user's documents."""

import logging
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from unicodedata import normalize

import numpy as np

from workbench.data.layouts.columns import ROLES
from workbench.data.reading import SUFFIXES, Reading
from workbench.data.source import DataSource, Record
from workbench.rewards.verifiers.gold import cell
from workbench.system.errors import InputError
from workbench.system.translation import english

MOST_CHARACTERS = 100_000_000
"""Of all the documents together. The index is held in memory."""
# Up to 800 characters, ending with a sentence where one ends late enough, and else with a word.
_PASSAGE = re.compile(r"(?=\S)(?:.{1,800}$|.{400,799}(?:[.!?](?= )|[。！？])|.{1,800}(?= )|.{800})")
_PROSE = (".md", ".markdown", ".rst")
_TEXT_COLUMNS = (*ROLES["text"]["text"], "contents", "passage", "paragraph", "context", "sentences")
# Chinese and Japanese have no spaces, so each of their characters is a word.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\u3040-\u30ff\u3400-\u9fff]+")


class Search:
    """Ranks as Lucene does, with k1 = 1.5 and b = 0.75. Of equals, the earlier passage comes first."""

    def __init__(self, passages: Sequence[str], results: int) -> None:
        import bm25s

        logging.getLogger("bm25s").setLevel(logging.WARNING)
        self._passages, self._results = passages, results
        self._index = bm25s.BM25(k1=1.5, b=0.75, method="lucene")
        # One string for each word, however often it comes.
        self._index.index([list(map(sys.intern, words(each))) for each in passages], show_progress=False)

    def search(self, query: str) -> str:
        """Finds the passages of the documents that best match some words."""
        return "\n".join(self._passages[index] for index, _ in self.ranked(query)) or "Nothing was found."

    def ranked(self, query: str) -> list[tuple[int, float]]:
        """The place and score of the best passages that share a word with the query."""
        if not (known := [word for word in words(query) if word in self._index.vocab_dict]):
            return []
        scores = self._index.get_scores(known)
        count = min(self._results, len(scores))
        best = np.flatnonzero((scores > 0) & (scores >= np.partition(scores, -count)[-count]))
        best = best[np.argsort(-scores[best], kind="stable")[:count]]
        return [(int(index), float(scores[index])) for index in best]


def words(text: str) -> list[str]:
    return _WORD.findall(normalize("NFKC", text).casefold())


def read_passages(name: str, setting: str) -> list[str]:
    """From a dataset, a file of prose, or a folder of either. A long document becomes several passages."""
    passages, size = [], 0
    for title, text in _documents(DataSource(name, "text", setting=setting)):
        if (size := size + len(text)) > MOST_CHARACTERS:
            raise InputError(
                "{name} holds more than {characters:,} characters. Search fewer documents, or add a "
                "function tool that asks a search engine.",
                setting,
                name=name,
                characters=MOST_CHARACTERS,
            )
        pieces = _PASSAGE.findall(re.sub(r"\s+", " ", text).strip())
        passages += [f"{title}: {piece}" if title else piece for piece in pieces if _WORD.search(piece)]
    if not passages:
        raise InputError(
            "{name} holds no text to search. Choose a file or a folder of documents.", setting, name=name
        )
    return passages


def _documents(source: DataSource) -> Iterator[tuple[str, str]]:
    path = Path(source.name).expanduser()
    if not path.is_dir():
        yield from _documents_in(source)
        return
    for file in sorted(path.rglob("*")):
        hidden = any(part.startswith(".") for part in file.relative_to(path).parts)
        if not hidden and {*SUFFIXES, *_PROSE} & set(map(str.lower, file.suffixes)) and file.is_file():
            yield from _documents_in(replace(source, name=str(file)))


def _documents_in(source: DataSource) -> Iterator[tuple[str, str]]:
    """Each row is a document. So is each line of a text, or each paragraph if blank lines part them."""
    reading = Reading(source)
    paragraphs: list[list[str]] = []
    last = size = 0
    for record in reading.records():
        if record.error:
            raise InputError(
                "{file}, row {number}: {error}. Fix it.",
                source.setting,
                file=record.file,
                number=record.number,
                error=record.error,
            )
        if not english(reading.format).startswith("Plain text"):
            yield _title_and_text(record)
            continue
        if not paragraphs or record.number > last + 1:
            paragraphs.append([])
        paragraphs[-1].append(record.fields["text"])
        last, size = record.number, size + len(record.fields["text"])
        if size > MOST_CHARACTERS:
            break
    texts = paragraphs[0] if len(paragraphs) == 1 else map(" ".join, paragraphs)
    yield from (("", text) for text in texts)


def _title_and_text(record: Record) -> tuple[str, str]:
    """A row without a column of text is searched by all its cells."""
    text = cell(record.fields, *_TEXT_COLUMNS)
    if text is None:
        return "", "; ".join(f"{name}: {value}" for name, value in record.fields.items() if value is not None)
    title = str(cell(record.fields, "title") or "")[:200]
    return title, _flattened(text)


def _flattened(value: object) -> str:
    """HotpotQA keeps a row's passages as lists of sentences."""
    if isinstance(value, dict | list):
        return " ".join(map(_flattened, value.values() if isinstance(value, dict) else value))
    return str(value)
