import copy

import pytest
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoTokenizer

from workbench.data.rows import Message, PreferenceRow, PromptRow, TextRow
from workbench.models.problems import rendering_notices
from workbench.models.rendering import Renderer

TEMPLATE = (
    "{% for m in messages %}"
    "{% if m.role == 'system' %}{{ raise_exception('no system messages') }}{% endif %}"
    "[{{ m.role }}]\n{{ m.content }}<|pad|>\n{% endfor %}"
    "{% if add_generation_prompt %}[assistant]\n{% endif %}"
)
CHAT = (Message("user", "How?"), Message("assistant", "Use mild soap."), Message("user", "And then?"))


@pytest.fixture(scope="module")
def plain(tiny_gpt2):
    return Renderer(AutoTokenizer.from_pretrained(tiny_gpt2))


@pytest.fixture(scope="module")
def chatty(plain):
    """Its turns end with another token than its texts do."""
    tokenizer = copy.deepcopy(plain.tokenizer)
    tokenizer.chat_template = TEMPLATE
    return Renderer(tokenizer)


def seen(renderer, example, response=0):
    return renderer.tokenizer.decode(example.tokens(response))


def trained(renderer, example):
    return renderer.tokenizer.decode(
        [t for t, on in zip(example.tokens(), example.trained(), strict=True) if on]
    )


def test_the_end_token_is_trained_even_when_it_is_also_the_pad_token(plain):
    assert plain.pad_id == plain.end_id
    assert trained(plain, plain.render(TextRow("How?", "Now go away."), 64)) == " Now go away.<|end|>"


@pytest.mark.parametrize(
    ("prompt", "response", "expected"),
    [
        ("How?", "So.", "How? So."),
        ("How? ", "So.", "How? So."),
        ("How?", " So.", "How? So."),
        ("How?\n", "So.", "How?\nSo."),
        ("It is", ", I guess", "It is, I guess"),
        ("天空是", "蓝色的", "天空是蓝色的"),
        (CHAT[:1], "So.", "\n\nHuman: How?\n\nAssistant: So."),
    ],
)
def test_prompt_and_response_are_joined_as_a_person_would_write_them(plain, prompt, response, expected):
    example = plain.render(TextRow(prompt, response), 256)
    assert example.tokens() == plain.tokenizer.encode(expected + "<|end|>")


def test_all_of_a_plain_text_is_trained_and_no_template_is_put_round_it(chatty):
    example = chatty.render(TextRow("", "Now go away."), 64)
    assert (seen(chatty, example), trained(chatty, example)) == (
        "<|end|>Now go away.<|end|>",
        "Now go away.<|end|>",
    )


@pytest.mark.parametrize("prompt", ["How?", CHAT[:1], "[user]\nHow?<|pad|>\n[assistant]\n"])
def test_a_chat_model_gets_its_template_once_and_learns_its_end_of_turn(chatty, prompt):
    example = chatty.render(TextRow(prompt, "So."), 64)
    assert seen(chatty, example) == "[user]\nHow?<|pad|>\n[assistant]\nSo.<|pad|>"
    assert chatty.tokenizer.decode(chatty.stop_ids) == "<|pad|><|end|>"


def test_a_whole_conversation_trains_each_answer_and_no_question(plain, chatty):
    row = TextRow(CHAT, "Let it dry.", whole_chat=True)
    assert trained(chatty, chatty.render(row, 256)) == "Use mild soap.<|pad|>Let it dry.<|pad|>"
    assert trained(plain, plain.render(row, 256)) == " Use mild soap. Let it dry.<|end|>"
    assert trained(plain, plain.render(TextRow(CHAT, "Let it dry."), 256)) == " Let it dry.<|end|>"
    cut = chatty.render(row, chatty.render(row, 256).length - 5)
    assert seen(chatty, chatty.render(row, 256)).startswith(seen(chatty, cut))
    assert cut.response_cut and trained(chatty, cut).startswith("Use mild soap.<|pad|>")


def test_an_answer_of_weight_0_is_read_and_not_trained(plain, chatty):
    unweighted = (CHAT[0], CHAT[1]._replace(trained=False), CHAT[2])
    first = TextRow(unweighted, "Dry it.", whole_chat=True)
    last = TextRow(CHAT, "Dry it.", whole_chat=True, turns=(Message("assistant", "Dry it.", trained=False),))
    assert [trained(chatty, chatty.render(row, 256)) for row in (first, last)] == [
        "Dry it.<|pad|>",
        "Use mild soap.<|pad|>",
    ]
    assert trained(plain, plain.render(first, 256)) == " Dry it.<|end|>"
    assert "Use mild soap." in seen(chatty, chatty.render(first, 256))


@pytest.mark.parametrize("pair", [False, True])
def test_a_long_answer_is_cut_without_an_end_token_and_its_instruction_stays(chatty, pair):
    ask, long = "How do I fix my bike? " * 4, "Now go away. " * 40
    row = PreferenceRow(ask, long, "No.") if pair else TextRow(ask, long)
    limit = len(chatty.prompt_ids(ask)) + 12
    example = chatty.render(row, limit)
    assert example.prompt == chatty.prompt_ids(ask)
    assert not set(example.responses[0]) & set(chatty.stop_ids)
    assert not pair or example.responses[1][-1] == chatty.end_id
    assert "no end token: 1. Prompts that lose their middle: 0" in rendering_notices([example], limit)[0]


def test_earlier_exchanges_give_way_before_the_last_question(chatty):
    question = "How do I fix my bike? " * 3
    chat = (Message("user", "Hi. " * 30), Message("assistant", "So. " * 30), Message("user", question))
    example = chatty.render(PreferenceRow(chat, "Yes.", "No."), len(chatty.prompt_ids(question)) + 10)
    assert example.prompt_cut and seen(chatty, example).endswith(
        f"{question}<|pad|>\n[assistant]\nYes.<|pad|>"
    )


def test_a_row_that_the_template_refuses_is_a_problem_and_not_a_crash(chatty):
    example = chatty.render(TextRow((Message("system", "Be kind."), *CHAT), "So.", number=7), 256)
    assert "row 7" in str(example.problem) and "no system messages" in str(example.problem)


def test_a_start_token_is_added_once_and_survives_truncation(plain):
    tokenizer = copy.deepcopy(plain.tokenizer)
    tokenizer.bos_token, tokenizer.add_bos_token = "<|pad|>", True
    renderer = Renderer(tokenizer)
    assert seen(renderer, renderer.render(PromptRow("How do I"), 8)) == "<|pad|>How do I"
    assert tokenizer.decode(renderer.prompt_ids("How do I fix my bike?", 4)) == "<|pad|>How bike?"


def test_a_prompt_longer_than_the_limit_loses_its_middle_and_the_answer_is_still_trained(plain):
    example = plain.render(TextRow("How do I fix my bike? " * 20, "Now go away."), 10)
    assert seen(plain, example).startswith("How do I") and " bike? Now" in seen(plain, example)
    assert example.truncated and example.full_length > 140


def test_a_pair_that_truncation_makes_identical_is_reported(plain):
    same = "Now go away. " * 10
    row = PreferenceRow("How?", same + "Yes.", same + "No.", number=3)
    assert "identical once cut to 16 tokens" in plain.render(row, 16).problem.cause
    assert plain.render(row, 256).problem is None


@given(st.text(), st.text(min_size=1), st.text(min_size=1), st.integers(8, 40))
def test_any_pair_fits_and_keeps_a_prompt_an_answer_and_ends_only_whole_answers(
    plain, prompt, chosen, rejected, limit
):
    example = plain.render(PreferenceRow(prompt, chosen, rejected), limit)
    assert example.prompt and example.length == min(limit, example.full_length)
    for ids, text in zip(example.responses, (chosen, rejected), strict=True):
        assert ids and (ids[-1] == plain.end_id) == (ids == plain.response_ids(prompt, text))


@given(st.text(min_size=1))
def test_the_starter_tokenizer_loses_nothing_of_any_text(plain, text):
    assert plain.decode(plain.response_ids("", text)) == text
