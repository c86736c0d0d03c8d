"""A checkpoint's answer to a prompt or a conversation, token by token, as training would sample it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from jinja2 import TemplateError

from workbench.data.prompting import Prompting
from workbench.data.rows import Prompt, as_chat
from workbench.evaluation.chat.records import BEFORE_TRAINING, Answer, ChatModel, Question
from workbench.evaluation.chat.tools import tools_of, write
from workbench.experiment.language.from_data import drafted_prompting
from workbench.models.four_bit import four_bit_layers
from workbench.models.loading import Model, context_length, load_network, load_renderer
from workbench.models.sampling import Decoding, row_seeds
from workbench.models.sources import Announce, Locator, ModelFiles, silent
from workbench.runs.store import RunStore
from workbench.system.errors import InputError
from workbench.training.devices import choose_device


def answer(runs: Path, chat_model: ChatModel, question: Question) -> Iterator[Answer]:
    """Both sides draw the same random numbers, so their answers differ only as their models do."""
    model = load_chat_model(runs, chat_model, question.trust_remote_code)
    tools = tools_of(runs, chat_model, model, question.trust_remote_code)
    asked = tools.described(question.prompt) if tools else question.prompt
    renderer, context = model.renderer, context_length(model.files)
    try:
        whole = renderer.prompt_ids(asked)
    except TemplateError as error:
        raise InputError(
            "The model's chat template refuses this conversation: {error}. Start a new one.", error=error
        ) from None
    (prompt,), decoding = fitted(model, [asked], question.max_new_tokens, question.temperature)
    if any(message.role == "assistant" for message in as_chat(asked)):
        # Cut, a conversation would seem to go on while the model had forgotten a part of it.
        prompt = whole
        if decoding.room(prompt) < 1:
            raise InputError(
                "This conversation has {tokens:,} tokens, and the model reads at most {most:,}. Start a new "
                "conversation.",
                tokens=len(whole),
                most=context,
            )
    response: list[int] = []
    for _, tokens in write(model, tools, [prompt], decoding, row_seeds(question.seed, 1)):
        response += tokens
        text, ended = renderer.decode(response), decoding.ends(response)
        if not ended and len(response) < decoding.room(prompt):
            text = text.rstrip("\ufffd")  # the rest of that character is still to come
        is_full = not ended and len(prompt) + len(response) == context
        yield Answer(text, len(response), ended, len(whole) - len(prompt), is_full)


def find_chat_model(store: RunStore, chat_model: ChatModel, announce: Announce = silent) -> ModelFiles:
    """The runs that a run builds on lie beside it, wherever that is."""
    if (run := store.lookup(chat_model.model)) is None:
        return Locator(store, announce, "").find(chat_model.model)
    locator = Locator(RunStore(run.path.parent), announce, "")
    if chat_model.checkpoint == BEFORE_TRAINING:
        return locator.origin_of(locator.find(str(run.path)).folder)
    return locator.find(str(run.path), chat_model.checkpoint)


def rounded_layers(store: RunStore, chat_model: ChatModel) -> tuple[str, ...]:
    """Those that a run put into four bits before it began. Its checkpoints name their own."""
    if chat_model.checkpoint != BEFORE_TRAINING or not store.lookup(chat_model.model):
        return ()
    return tuple(four_bit_layers(find_chat_model(store, ChatModel(chat_model.model)).folder))


def load_chat_model(runs: Path, chat_model: ChatModel, trust_remote_code: bool) -> Model:
    store = RunStore(runs)
    files, run = find_chat_model(store, chat_model), store.lookup(chat_model.model)
    prompting = drafted_prompting(run.document().get("task", {})) if run else Prompting()
    return _load(files, prompting, trust_remote_code, rounded_layers(store, chat_model))


def fitted(
    model: Model, prompts: Sequence[Prompt], max_new_tokens: int, temperature: float
) -> tuple[list[list[int]], Decoding]:
    """The prompts' tokens, cut to leave room for an answer within the model's context."""
    renderer, room = model.renderer, context_length(model.files)
    longest = room and max(room // 2, room - max_new_tokens)
    decoding = Decoding(max_new_tokens, renderer.stop_ids, temperature, room)
    return [renderer.prompt_ids(prompt, longest) for prompt in prompts], decoding


@lru_cache(maxsize=2)
def _load(files: ModelFiles, prompting: Prompting, trusted: bool, four_bit: tuple[str, ...]) -> Model:
    device = choose_device("auto").torch
    network = load_network(files, "causal", trusted, setting="", device=device, four_bit=four_bit)
    return Model(network, load_renderer(files, trusted, prompting, setting=""), files)
