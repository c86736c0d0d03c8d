"""The starter models: small Llamas that are made on first use, and then cached.

`starter` learns the starter world as it is made. The others are left blank, for an SFT stage to train.
"""

import random
import shutil
from functools import partial
from pathlib import Path

import torch
from filelock import FileLock, Timeout
from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers, trainers
from torch.nn.utils.rnn import pad_sequence
from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

from workbench.data.layouts.chats import write_transcript
from workbench.data.rows import Message
from workbench.data.starter.sets import BLANK_MODELS
from workbench.data.starter.task import BlankModel
from workbench.data.starter_world import answer, questions
from workbench.models.sources import STARTER, Announce
from workbench.system.atomic import when_free
from workbench.system.translation import marked

_END, _PAD = "<|end|>", "<|pad|>"
_STEPS, _BATCH_SIZE, _LEARNING_RATE = 600, 24, 3e-3
_SHARE_AS_CHAT = 0.1
_ACTIVITY = marked("Training the starter model, which happens only once")


def build_starter(folder: Path, announce: Announce, name: str = STARTER) -> None:
    """Put the model into `folder`, unless another process does so first."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder.with_suffix(".lock"))
    while not folder.exists():
        try:
            with lock.acquire(timeout=0.5):
                if not folder.exists():
                    draft = folder.with_suffix(".draft")
                    shutil.rmtree(draft, ignore_errors=True)
                    # The run that happens to build it must train as one that finds it does.
                    with torch.random.fork_rng(devices=[]), torch.enable_grad():
                        if blank := BLANK_MODELS.get(name):
                            _write_blank(draft, blank)
                        else:
                            _train(draft, announce)
                    when_free(partial(draft.rename, folder))
        except Timeout:
            announce("Waiting for another run to train the starter model", None)


def train_tokenizer(name: str = STARTER) -> PreTrainedTokenizerFast:
    """Byte-level BPE: the world's words are single tokens, and any other text is spelt in bytes."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    if blank := BLANK_MODELS.get(name):
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
            [
                pre_tokenizers.Split(Regex(blank.words), "isolated"),
                pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
            ]
        )
    tokenizer.decoder = decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(
        vocab_size=1024, special_tokens=[_END, _PAD], initial_alphabet=alphabet, show_progress=False
    )
    tokenizer.train_from_iterator(blank.texts() if blank else _corpus(), trainer)
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, eos_token=_END, pad_token=_PAD)


def _corpus() -> list[str]:
    rng = random.Random(0)
    texts = []
    for question in rng.choices(questions(), k=_STEPS * _BATCH_SIZE):
        as_chat = rng.random() < _SHARE_AS_CHAT
        prompt = write_transcript((Message("user", question.text),)) if as_chat else question.text
        texts.append(f"{prompt} {answer(question, rng).text}")
    return texts


def _network(tokenizer: PreTrainedTokenizerFast, layers: int, width: int, heads: int) -> LlamaForCausalLM:
    torch.default_generator.manual_seed(0)
    config = LlamaConfig(
        vocab_size=len(tokenizer),
        hidden_size=width,
        intermediate_size=2 * width,
        num_hidden_layers=layers,
        num_attention_heads=heads,
        max_position_embeddings=1024,
        tie_word_embeddings=True,
        initializer_range=0.06,  # at the usual 0.02, a model this narrow is slow to learn to attend
        bos_token_id=None,
        eos_token_id=tokenizer.eos_token_id,
        pad_token_id=tokenizer.pad_token_id,
    )
    return LlamaForCausalLM(config)


def _write_blank(folder: Path, blank: BlankModel) -> None:
    tokenizer = train_tokenizer(blank.name)
    _network(tokenizer, blank.layers, blank.width, blank.heads).save_pretrained(folder)
    tokenizer.save_pretrained(folder)


def _train(folder: Path, announce: Announce) -> None:
    announce(_ACTIVITY, 0.0)
    tokenizer = train_tokenizer()
    rows = [torch.tensor([*ids, tokenizer.eos_token_id]) for ids in tokenizer(_corpus())["input_ids"]]
    network = _network(tokenizer, layers=2, width=128, heads=4)
    optimizer = torch.optim.AdamW(network.parameters(), _LEARNING_RATE, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / 20, 1.0, 2 * (1 - step / _STEPS))
    )
    for step in range(_STEPS):
        batch = rows[step * _BATCH_SIZE : (step + 1) * _BATCH_SIZE]
        # Padding on the right needs no attention mask: a causal model never looks at it.
        labels = pad_sequence(batch, batch_first=True, padding_value=-100)
        network(input_ids=labels.clamp(min=0), labels=labels, use_cache=False).loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        announce(_ACTIVITY, (step + 1) / _STEPS)
    network.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
