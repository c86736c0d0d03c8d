"""A text classifier as a reward: how sure it is of one label."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import torch
from jinja2 import TemplateError
from torch import Tensor
from transformers import AutoConfig, AutoModelForSequenceClassification, AutoTokenizer

from workbench.data.layouts.chats import write_message
from workbench.data.rows import Message, as_chat, prompt_text
from workbench.experiment.language.rewards import RewardPart
from workbench.rewards.scores import Attempt, Score
from workbench.system.errors import InputError, suggest
from workbench.system.translation import tr

_TOKENS_AT_ONCE = 4096
_LONGEST = 8192


def find_label(folder: Path, part: RewardPart, setting: str) -> int:
    """The index of the rewarded label. It reads the model's settings, and no weights."""
    try:
        config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise InputError(
            "'{model}' is not a model that transformers can load: {cause}",
            f"{setting}.model",
            model=part.model,
            cause=str(error).splitlines()[0],
        ) from error
    if not any(name.endswith("ForSequenceClassification") for name in config.architectures or ()):
        raise InputError(
            "'{model}' is not a text classifier. Choose one, such as "
            "distilbert/distilbert-base-uncased-finetuned-sst-2-english.",
            f"{setting}.model",
            model=part.model,
        )
    labels = {str(name): index for index, name in config.id2label.items()}
    if len(labels) == 1 and not part.label:
        return 0
    wanted = (part.label or "positive").casefold()
    for name, index in labels.items():
        if wanted in (name.casefold(), str(index)):
            return index
    cause = (
        tr("has no label '{label}'", label=part.label)
        if part.label
        else tr("has several labels, so name the one to reward")
    )
    raise InputError(
        "'{model}' {cause}. {hint}",
        f"{setting}.label",
        model=part.model,
        cause=cause,
        hint=suggest(part.label, labels),
    )


class Classifier:
    """Its part `share` is 1 where the classifier would pick the label, so its mean is the label's share."""

    def __init__(self, folder: Path, part: RewardPart, setting: str, device: torch.device) -> None:
        self._part, self._setting = part, f"{setting}.model"
        self._label = find_label(folder, part, setting)
        try:
            # The response comes last, and is what must be kept of a long text.
            self._tokenizer = AutoTokenizer.from_pretrained(
                folder, truncation_side="left", trust_remote_code=False
            )
            network = AutoModelForSequenceClassification.from_pretrained(
                folder, dtype=torch.float32, use_safetensors=True, use_kernels=False, trust_remote_code=False
            )
        except (OSError, ValueError) as error:
            cause = str(error).splitlines()[0]
            raise InputError(
                "'{model}' cannot be loaded: {cause}", f"{setting}.model", model=part.model, cause=cause
            ) from error
        self._network = network.to(device).eval().requires_grad_(False)
        # A reward model was trained on conversations as its template writes them, special tokens included.
        self._is_templated = bool(self._tokenizer.chat_template and part.reads_prompt)
        # RoBERTa's first two positions are reserved.
        positions = getattr(network.config, "max_position_embeddings", _LONGEST) - 2
        self._max_length = min(self._tokenizer.model_max_length, positions if positions > 0 else _LONGEST)

    def __call__(self, attempts: Sequence[Attempt]) -> list[Score]:
        if not attempts:
            return []
        # In 32 bits, the probabilities of a reward model's high scores would all be 1.
        logits = self._logits([self._text(attempt) for attempt in attempts]).double()
        log_odds = logits[:, self._label]
        picked = log_odds > 0
        if logits.shape[1] > 1 and self._network.config.problem_type != "multi_label_classification":
            others = logits.index_fill(1, torch.tensor(self._label), -torch.inf)
            log_odds, picked = log_odds - others.logsumexp(1), logits.argmax(1) == self._label
        totals = log_odds if self._part.output == "log-odds" else log_odds.sigmoid()
        pairs = zip(totals.tolist(), picked.float().tolist(), strict=True)
        return [Score(total, {"share": share}) for total, share in pairs]

    def _text(self, attempt: Attempt) -> str:
        if not self._part.reads_prompt:
            return attempt.response
        if self._is_templated:
            turns = (
                *(as_chat(attempt.prompt) or [Message("user", "")]),
                Message("assistant", attempt.response),
            )
            try:
                return self._tokenizer.apply_chat_template(list(map(write_message, turns)), tokenize=False)
            except TemplateError as error:
                raise InputError(
                    "The chat template of '{model}' refuses a prompt: {error}",
                    self._setting,
                    model=self._part.model,
                    error=error,
                ) from None
        separator = "" if isinstance(attempt.prompt, str) else "\n"
        return prompt_text(attempt.prompt) + separator + attempt.response

    @torch.no_grad()
    def _logits(self, texts: list[str]) -> Tensor:
        """Only texts of equal length share a pass: with no padding, no architecture can be swayed by it."""
        encoded = self._tokenizer(
            texts, truncation=True, max_length=self._max_length, add_special_tokens=not self._is_templated
        )["input_ids"]
        rows = [tokens or [self._tokenizer.eos_token_id or 0] for tokens in encoded]
        config = self._network.config
        logits = torch.empty(len(rows), config.num_labels)
        by_length = sorted(range(len(rows)), key=lambda index: len(rows[index]))
        for length, group in groupby(by_length, lambda index: len(rows[index])):
            # transformers refuses a batch to a decoder that has no padding token.
            size = 1 if config.pad_token_id is None else max(1, _TOKENS_AT_ONCE // length)
            for indices in torch.tensor(list(group)).split(size):
                tokens = torch.tensor([rows[index] for index in indices], device=self._network.device)
                output = self._network(input_ids=tokens, attention_mask=torch.ones_like(tokens))
                logits[indices] = output.logits.float().cpu()
        return logits
