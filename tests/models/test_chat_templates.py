"""Under the real templates that TRL ships, the text is the template's own and every answer is trained."""

import copy
import json
import re
from importlib.metadata import distribution
from pathlib import Path

import pytest
from jinja2 import TemplateError
from transformers import AutoTokenizer

from workbench.data.layouts.conversion import trl_columns
from workbench.data.loading import load_rows
from workbench.data.rows import Message, PreferenceRow, TextRow
from workbench.data.source import DataSource
from workbench.models.problems import rendering_notices
from workbench.models.rendering import Renderer
from workbench.models.token_view import UNCUT, as_text

TEMPLATES = Path(str(distribution("trl").locate_file("trl/chat_templates")))
COMMON = (
    "qwen3",
    "qwen3_5_think",
    "deepseek_r1_distill",
    "glm4moe",
    "gptoss",
    "mistral",
    "llama3_1",
    "gemma4",
)
SPECIAL = re.compile(r"<[|｜][^<>\s'\"]+>|<[a-z_]+\|>|</?think>|<(?:start|end)_of_\w+>|\[/?[A-Z_]{4,}\]")


def rows(name):
    return load_rows(DataSource(str(Path(__file__).parents[1] / "data" / "cases" / name), "text"))[0]


@pytest.fixture(scope="module")
def renderer_for(tiny_gpt2):
    base = AutoTokenizer.from_pretrained(tiny_gpt2)

    def renderer_for(name):
        tokenizer = copy.deepcopy(base)
        tokenizer.chat_template = (TEMPLATES / f"{name}.jinja").read_text(encoding="utf-8")
        tokenizer.add_special_tokens({"bos_token": "<s>"})
        tokenizer.add_tokens(sorted(set(SPECIAL.findall(tokenizer.chat_template))), special_tokens=True)
        return Renderer(tokenizer)

    return renderer_for


def own_texts(tokenizer, row):
    """For each form that the template takes: text, null beside a call, arguments as JSON, typed parts."""
    columns = trl_columns(row)
    plain = [
        turn | {"thinking": turn["reasoning_content"]} if "reasoning_content" in turn else turn
        for turn in columns["messages"]
    ]
    parts = [turn | {"content": [{"type": "text", "text": turn["content"]}]} for turn in plain]
    texts = []
    null = [turn | {"content": turn["content"] or None} for turn in plain]
    as_json = copy.deepcopy(null)
    for function in (call["function"] for turn in as_json for call in turn.get("tool_calls", ())):
        function["arguments"] = json.dumps(function["arguments"])
    for messages in (plain, null, as_json, parts):
        try:
            text = tokenizer.apply_chat_template(messages, tools=columns.get("tools"), tokenize=False)
        except (TemplateError, TypeError):
            continue
        texts += [text] if row.prompt[-1].content in text else []
    return texts


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(path.stem, marks=() if path.stem in COMMON else pytest.mark.slow)
        for path in sorted(TEMPLATES.glob("*.jinja"))
    ],
)
def test_the_text_is_the_templates_own_and_each_answer_and_no_question_is_trained(renderer_for, name):
    renderer, compared = renderer_for(name), 0
    for row in (*rows("thinking.jsonl"), *rows("turn-weights.jsonl"), *rows("tool-calls.jsonl")):
        example, expected = renderer.render(row, UNCUT), own_texts(renderer.tokenizer, row)
        if example.problem:
            assert not expected or "tool calls" in example.problem.cause
            continue
        text, pieces = as_text(renderer, example)
        assert text in expected or not expected
        compared += bool(expected)
        chat = (*row.prompt, *(row.turns or [Message("assistant", row.completion)]))
        answers = [turn for turn in chat if turn.role == "assistant" and turn.trained is not False]
        assert len(pieces) == len(answers)
        for piece, answer in zip(pieces, answers, strict=True):
            assert ("port" if answer.tool_calls else answer.content.split("\n")[-1]) in piece
            assert not any(turn.content in piece for turn in chat if turn.role in ("user", "system"))
        assert example.responses[0][-1] in renderer.tokenizer.added_tokens_decoder
    assert compared >= 2


def test_what_a_template_leaves_out_is_counted(renderer_for):
    renderer = renderer_for("qwen3")
    examples = [renderer.render(row, UNCUT) for row in rows("thinking.jsonl")]
    assert as_text(renderer, examples[1])[1] == [
        "16.<|im_end|>",
        "<think>\nAdd one.\n</think>\n\n17.<|im_end|>",
    ]
    assert rendering_notices(examples, UNCUT) == ["The model's chat template leaves out reasoning (rows: 1)."]


def test_a_call_is_never_trained_as_an_empty_turn(renderer_for):
    example = renderer_for("smollm2").render(rows("tool-calls.jsonl")[0], UNCUT)
    assert "does not write its tool calls" in example.problem.cause


def test_reasoning_and_sharegpt_calls_reach_templates_under_their_own_names(renderer_for):
    renderer = renderer_for("gptoss")
    (thought,) = as_text(renderer, renderer.render(rows("tool-calls.jsonl")[3], UNCUT))[1]
    assert thought.startswith("<|channel|>analysis<|message|>Six sevens make 42.")
    text, (call, _) = as_text(renderer, renderer.render(rows("tool-calls-sharegpt.json")[0], UNCUT))
    assert "Next high tide" in text and call.endswith('{"port": "Westport"}<|call|>')


def test_both_answers_of_a_pair_get_the_templates_text(renderer_for):
    renderer = renderer_for("qwen3_5_think")
    answers = ("<think>\nHm.\n</think>\n\nYes.", "No.")
    example = renderer.render(PreferenceRow("Is it?", *answers), UNCUT)
    for which, answer in enumerate(answers):
        row = TextRow((Message("user", "Is it?"),), answer, whole_chat=True)
        assert as_text(renderer, example, which)[0] == own_texts(renderer.tokenizer, row)[0]


def test_a_template_that_ends_no_answer_still_teaches_the_model_to_stop(renderer_for):
    renderer = renderer_for("glm4moe")
    example = renderer.render(TextRow("Is it?", "Yes."), UNCUT)
    assert renderer.tokenizer.decode(example.responses[0]).endswith("Yes.<|user|>")
    assert example.responses[0][-1] in renderer.stop_ids
    assert "does not end the last answer" in rendering_notices([example], UNCUT)[0]
