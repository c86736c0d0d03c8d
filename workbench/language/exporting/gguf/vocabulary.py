"""A tokenizer, as llama.cpp rebuilds it from a file."""

import json
import re
from typing import Any

from gguf import GGUFWriter, TokenType

from workbench.language.exporting.gguf.architectures import unsupported
from workbench.models.rendering import Renderer

_WORDS = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?"
_SPACES = r"[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
_CASED = r"[^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]%s[\p{Ll}\p{Lm}\p{Lo}\p{M}]%s|"
_SPLITTERS = {
    ("ByteLevel",): "gpt-2",
    ("Digits", "ByteLevel"): "smollm",
    (_WORDS + r"\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+" + _SPACES,): "llama-bpe",
    (_WORDS + r"\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+" + _SPACES,): "qwen2",
    (_WORDS + r"[\p{L}\p{M}]+|\p{N}| ?[^\s\p{L}\p{M}\p{N}]+" + _SPACES,): "qwen35",
    (
        _CASED % ("*", "+")
        + _CASED % ("+", "*")
        + r"\p{N}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+",
    ): "tekken",
}
"""llama.cpp's name for each way of splitting a text into words that it has built in."""
_SPACE = "▁"


def add_vocabulary(writer: GGUFWriter, renderer: Renderer, size: int) -> None:
    """`size` is the model's number of embeddings, which may be more or fewer than the tokenizer has."""
    tokenizer = renderer.tokenizer
    if (
        not tokenizer.is_fast
        or (saved := json.loads(tokenizer.backend_tokenizer.to_str()))["model"]["type"] != "BPE"
    ):
        raise unsupported("tokenizer")
    known = {id_: token for token, id_ in tokenizer.get_vocab().items()}
    tokens = [known.get(id_, f"[PAD{id_}]") for id_ in range(size)]
    merges, spells_bytes = saved["model"]["merges"], saved["model"]["byte_fallback"]
    if spells_bytes:
        # As in SentencePiece, the pair that makes the token with the best score is merged first.
        ranks = {left + right: rank for rank, (left, right) in reversed(list(enumerate(merges)))}
        writer.add_tokenizer_model("llama")
        writer.add_tokenizer_pre("default")
        writer.add_token_scores([-float(ranks.get(token, len(merges))) for token in tokens])
        writer.add_add_space_prefix(_puts_space_before_text(renderer))
    else:
        writer.add_tokenizer_model("gpt2")
        writer.add_tokenizer_pre(_splitter(saved))
        writer.add_token_merges([" ".join(pair) for pair in merges])
    added = tokenizer.added_tokens_decoder
    kinds = [_kind(known.get(id_), added.get(id_), spells_bytes) for id_ in range(size)]
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    _add_special_tokens(writer, renderer)


def adds_opening_token(renderer: Renderer) -> bool:
    """Whether llama.cpp is to begin each text with it. It then drops the one that a chat template writes."""
    opening = [renderer.tokenizer.bos_token_id]
    return renderer.tokenizer.encode("a")[:1] == opening == renderer.prompt_ids("a")[:1]


def _splitter(saved: dict[str, Any]) -> str:
    splitter = saved["pre_tokenizer"] or {"type": "none"}
    steps = splitter.get("pretokenizers", [splitter])
    rules = tuple(
        step.get("pattern", {}).get("Regex", step["type"]) for step in steps if step.get("use_regex", True)
    )
    is_unusual = any(step.get("add_prefix_space") or step.get("individual_digits") is False for step in steps)
    if rules not in _SPLITTERS or is_unusual:
        raise unsupported("tokenizer")
    # These two differ only in whether a word that is in the vocabulary skips the merges.
    name = _SPLITTERS[rules]
    return "smaug-bpe" if name == "llama-bpe" and not saved["model"]["ignore_merges"] else name


def _puts_space_before_text(renderer: Renderer) -> bool:
    """llama.cpp does so after every special token or after none. The start of a real prompt decides."""
    tokenizer, ids = renderer.tokenizer, renderer.prompt_ids("a")
    first = next(place for place, id_ in enumerate(ids) if id_ not in tokenizer.added_tokens_decoder)
    before = tokenizer.decode(ids[:first]) if tokenizer.chat_template else ""
    return any(token.startswith(_SPACE) for token in tokenizer.tokenize(f"{before}a"))


def _kind(token: str | None, added: Any, spells_bytes: bool) -> TokenType:
    if token is None:
        return TokenType.UNUSED
    if spells_bytes and re.fullmatch(r"<0x[0-9A-F]{2}>", token):
        return TokenType.BYTE
    if added is None or (
        spells_bytes and _SPACE in token
    ):  # Only a normal token's marks become spaces again.
        return TokenType.NORMAL
    return TokenType.CONTROL if added.special else TokenType.USER_DEFINED


def _add_special_tokens(writer: GGUFWriter, renderer: Renderer) -> None:
    tokenizer = renderer.tokenizer
    if tokenizer.bos_token_id is not None:
        writer.add_bos_token_id(tokenizer.bos_token_id)
    if tokenizer.unk_token_id is not None:
        writer.add_unk_token_id(tokenizer.unk_token_id)
    writer.add_pad_token_id(renderer.pad_id)
    writer.add_add_bos_token(adds_opening_token(renderer))
    writer.add_add_eos_token(False)
    # llama.cpp stops at three tokens, and Ollama at a list.
    ends = (writer.add_eos_token_id, writer.add_eot_token_id, writer.add_eom_token_id)
    for add, token in zip(ends, renderer.stop_ids, strict=False):
        add(token)
    writer.add_array("tokenizer.ggml.eos_token_ids", list(renderer.stop_ids))
    if tokenizer.chat_template:
        writer.add_chat_template(_fixed_thinking(renderer) + tokenizer.get_chat_template())


def _fixed_thinking(renderer: Renderer) -> str:
    """llama.cpp gives every template an `enable_thinking` of its own, which would replace the run's."""
    thinks = renderer.prompting.template_args.get("enable_thinking")
    return "" if thinks is None else "{%- set enable_thinking = " + json.dumps(thinks) + " %}"
