"""A checkpoint's answer to one prompt, token by token, from the renderer and sampler that training uses."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from workbench.data.rows import Prompt
from workbench.evaluation.chat.records import BEFORE_TRAINING, Answer, ChatModel, Question
from workbench.evaluation.chat.tools import tools_of, write
from workbench.models.loading import Model, context_length, load_network, load_renderer
from workbench.models.sampling import Decoding, row_seeds
from workbench.models.sources import Announce, Locator, ModelFiles, silent
from workbench.runs.store import RunStore
from workbench.training.devices import choose_device


def answer(runs: Path, chat_model: ChatModel, question: Question) -> Iterator[Answer]:
    """Both sides draw the same random numbers, so their answers differ only as their models do."""
    model = load_chat_model(runs, chat_model, question.trust_remote_code)
    tools = tools_of(runs, chat_model, model, question.trust_remote_code)
    asked = tools.described(question.prompt) if tools else question.prompt
    renderer, whole = model.renderer, model.renderer.prompt_ids(asked)
    (prompt,), decoding = fitted(model, [asked], question.max_new_tokens, question.temperature)
    response: list[int] = []
    for _, tokens in write(model, tools, [prompt], decoding, row_seeds(question.seed, 1)):
        response += tokens
        text, ended = renderer.decode(response), decoding.ends(response)
        if not ended and len(response) < decoding.room(prompt):
            text = text.rstrip("\ufffd")  # the rest of that character is still to come
        yield Answer(text, len(response), ended, len(whole) - len(prompt))


def find_chat_model(store: RunStore, chat_model: ChatModel, announce: Announce = silent) -> ModelFiles:
    """The runs that a run builds on lie beside it, wherever that is."""
    if (run := store.lookup(chat_model.model)) is None:
        return Locator(store, announce, "").find(chat_model.model)
    locator = Locator(RunStore(run.path.parent), announce, "")
    if chat_model.checkpoint == BEFORE_TRAINING:
        return locator.origin_of(locator.find(str(run.path)).folder)
    return locator.find(str(run.path), chat_model.checkpoint)


def load_chat_model(runs: Path, chat_model: ChatModel, trust_remote_code: bool) -> Model:
    store = RunStore(runs)
    files, run = find_chat_model(store, chat_model), store.lookup(chat_model.model)
    chat_template = run.document().get("task", {}).get("chat_template", True) if run else True
    return _load(files, bool(chat_template), trust_remote_code)


def fitted(
    model: Model, prompts: Sequence[Prompt], max_new_tokens: int, temperature: float
) -> tuple[list[list[int]], Decoding]:
    """The prompts' tokens, cut to leave room for an answer within the model's context."""
    renderer, room = model.renderer, context_length(model.files)
    longest = room and max(room // 2, room - max_new_tokens)
    decoding = Decoding(max_new_tokens, renderer.stop_ids, temperature, room)
    return [renderer.prompt_ids(prompt, longest) for prompt in prompts], decoding


@lru_cache(maxsize=2)
def _load(files: ModelFiles, chat_template: bool, trusted: bool) -> Model:
    network = load_network(files, "causal", trusted, setting="", device=choose_device("auto").torch)
    return Model(network, load_renderer(files, trusted, chat_template, setting=""), files)
