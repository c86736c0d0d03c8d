"""A checkpoint's answer to one prompt, token by token, from the renderer and sampler that training uses."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from workbench.language.models import Model, context_length, load_network, load_renderer
from workbench.language.playground import BEFORE_TRAINING, Answer, Question, Speaker
from workbench.language.sampling import Decoding, row_seeds, stream
from workbench.language.sources import Locator, ModelFiles
from workbench.runs.store import RunStore
from workbench.training.devices import choose_device


def answer(runs: Path, speaker: Speaker, question: Question) -> Iterator[Answer]:
    """Both sides draw the same random numbers, so their answers differ only as their models do."""
    store = RunStore(runs)
    locator, run = Locator(store, setting=""), store.lookup(speaker.model)
    if run and speaker.checkpoint == BEFORE_TRAINING:
        files = locator.origin_of(run.checkpoints().find().path)
    else:
        files = locator.find(speaker.model, speaker.checkpoint)
    chat_template = run.document()["task"].get("chat_template", True) if run else True
    model = _load(files, chat_template, question.trust_remote_code)
    renderer, room = model.renderer, context_length(files)
    whole = renderer.prompt_ids(question.prompt)
    prompt = renderer.prompt_ids(question.prompt, room and max(room // 2, room - question.max_new_tokens))
    decoding = Decoding(question.max_new_tokens, renderer.stop_ids, question.temperature, room)
    response: list[int] = []
    for _, token in stream(model.network, [prompt], decoding, row_seeds(question.seed, 1)):
        response.append(token)
        text, ended = renderer.decode(response), decoding.ends(response)
        if not ended and len(response) < decoding.room(prompt):
            text = text.rstrip("\ufffd")  # the rest of that character is still to come
        yield Answer(text, len(response), ended, len(whole) - len(prompt))


@lru_cache(maxsize=2)
def _load(files: ModelFiles, chat_template: bool, trusted: bool) -> Model:
    network = load_network(files, "causal", trusted, setting="").to(choose_device("auto").torch)
    return Model(network, load_renderer(files, trusted, chat_template, setting=""), files)
