"""Making a reward model's tokenizer end and pad a text as the model expects, in plain transformers."""

import json
import re

from tokenizers import AddedToken, Regex, normalizers, processors

from workbench.data.rows import TextRow
from workbench.models.networks import Network
from workbench.models.rendering import Renderer

_NEW_PAD = "<|pad|>"


def end_texts_as_in_training(renderer: Renderer) -> None:
    """A reward model was trained to score at the end token, so its tokenizer must close a text with it."""
    tokenizer = renderer.tokenizer
    end = tokenizer.convert_ids_to_tokens(renderer.end_id)
    if tokenizer.chat_template:
        turns = [{"role": "user", "content": "a"}, {"role": "assistant", "content": "ANSWER"}]
        answer = renderer.render(TextRow("a", "ANSWER"), max_length=2**20).responses[0]
        trained, written = (
            text.rpartition("ANSWER")[2]
            for text in (tokenizer.decode(answer), tokenizer.apply_chat_template(turns, tokenize=False))
        )
        if trained != written:
            text = f"text.removesuffix({json.dumps(written)}) + {json.dumps(trained)}"
            template = tokenizer.get_chat_template().removesuffix("\n")
            tokenizer.chat_template = "{% set text %}" + template + "{% endset %}{{ " + text + " }}"
    elif tokenizer.is_fast and tokenizer.encode("a")[-1] != renderer.end_id:
        backend = tokenizer.backend_tokenizer
        opening = tokenizer.encode("")
        marks = {tokenizer.convert_ids_to_tokens(token): token for token in (*opening, renderer.end_id)}
        before = tokenizer.convert_ids_to_tokens(opening)
        backend.post_processor = processors.TemplateProcessing(
            single=[*before, "$A", end], pair=[*before, "$A", "$B", end], special_tokens=list(marks.items())
        )
        # A text that the user has closed already must not get a second one.
        backend.add_special_tokens([AddedToken(end, special=True, normalized=True)])
        strip = normalizers.Replace(Regex(rf"(?<=[\s\S]){re.escape(end)}\z"), "")
        backend.normalizer = normalizers.Sequence([strip, *filter(None, [backend.normalizer])])


def pad_with_another_token(network: Network, renderer: Renderer) -> None:
    """transformers reads the score at the last token that is not padding."""
    tokenizer = renderer.tokenizer
    if renderer.pad_id == renderer.end_id:
        others = [token for token in tokenizer.all_special_ids if token != renderer.end_id]
        tokenizer.add_special_tokens(
            {"pad_token": tokenizer.convert_ids_to_tokens(others[0]) if others else _NEW_PAD}
        )
        renderer.pad_id = tokenizer.pad_token_id
    tokenizer.pad_token_id, tokenizer.padding_side = renderer.pad_id, "right"
    tokenizer.init_kwargs["padding_side"] = "right"  # on the left, it would shift a GPT-2's positions
    if renderer.pad_id >= network.get_input_embeddings().weight.shape[0]:
        network.resize_token_embeddings(renderer.pad_id + 1, mean_resizing=False)
        network.get_input_embeddings().weight.data[renderer.pad_id] = 0
