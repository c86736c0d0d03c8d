"""A system prompt and template arguments give one text, in training and wherever the model is taken."""

import json
from importlib.metadata import distribution
from pathlib import Path

import pytest
from transformers import AutoTokenizer

from workbench.data.prompting import Prompting
from workbench.data.rows import Message, TextRow
from workbench.experiment.validation import validate
from workbench.language.generation.tool_turns import described
from workbench.models.loading import load_renderer
from workbench.models.problems import rendering_notices
from workbench.models.rendering import Renderer
from workbench.models.sources import Locator
from workbench.models.token_view import UNCUT, as_text
from workbench.system.errors import InputError

TEMPLATES = Path(str(distribution("trl").locate_file("trl/chat_templates")))
SYSTEM = 'Be "brief", it\'s {{ 1 + 1 }} {% raw %} #} \\n\nRéponds 你好 🙂'
QUESTION, ANSWER = {"role": "user", "content": "Why?"}, {"role": "assistant", "content": "So."}


def template(name):
    return (TEMPLATES / f"{name}.jinja").read_text(encoding="utf-8")


@pytest.fixture
def tokenizer_with(tiny_gpt2):
    def make(name):
        tokenizer = AutoTokenizer.from_pretrained(tiny_gpt2, bos_token="<s>")
        tokenizer.chat_template = name and template(name)
        return tokenizer

    return make


def text_of(renderer, prompt="Why?"):
    return as_text(renderer, renderer.render(TextRow(prompt, "So."), UNCUT))[0]


@pytest.mark.parametrize("name", ["qwen3", "smollm2", "llama3_1", "gemma3", "mistral"])
def test_the_text_is_that_of_the_models_own_template_given_the_system_message(tokenizer_with, name):
    renderer = Renderer(tokenizer_with(name), Prompting(system_prompt=SYSTEM))
    chat = [{"role": "system", "content": SYSTEM}, QUESTION, ANSWER]
    assert text_of(renderer) == tokenizer_with(name).apply_chat_template(chat, tokenize=False)
    assert (renderer.system_place, renderer.notices) == ("system", ())


def test_where_a_template_has_no_place_for_it_the_system_prompt_opens_the_question(tokenizer_with):
    renderer = Renderer(tokenizer_with("gemma"), Prompting(system_prompt="Be brief."))
    chat = [{"role": "user", "content": "Be brief.\n\nWhy?"}, ANSWER]
    assert text_of(renderer) == tokenizer_with("gemma").apply_chat_template(chat, tokenize=False)
    assert "opens the first question" in renderer.notices[0]


@pytest.mark.slow
def test_every_template_that_trl_ships_takes_a_system_prompt(tokenizer_with):
    for file in sorted(set(TEMPLATES.glob("*.jinja")) - set(TEMPLATES.glob("*_training.jinja"))):
        renderer = Renderer(tokenizer_with(file.stem), Prompting(system_prompt="Be brief."))
        asked = renderer.tokenizer.decode(renderer.prompt_ids("Why?"))
        assert text_of(renderer).count("Be brief.") == asked.count("Be brief.") == 1, file.stem


def test_rows_that_do_not_get_the_system_prompt_are_counted(tokenizer_with):
    renderer = Renderer(tokenizer_with("smollm2"), Prompting(system_prompt="Be brief."))
    own = (Message("system", "Be long."), Message("user", "Why?"))
    assert "Be long." in text_of(renderer, own) and "Be brief." not in text_of(renderer, own)
    with_tools = described("Why?", "You have tools.", renderer)
    assert "Be brief.\n\nYou have tools." in text_of(renderer, with_tools)
    rows = [TextRow(prompt, "So.") for prompt in (own, own, "", "Why?", with_tools)]
    kept, plain = rendering_notices([renderer.render(row, UNCUT) for row in rows], UNCUT)[:2]
    assert "their own system message" in kept and kept.endswith(": 2.")
    assert "plain text" in plain and plain.endswith(": 1.")


def test_without_a_template_the_system_prompt_is_plain_text_and_arguments_are_named(tokenizer_with):
    renderer = Renderer(tokenizer_with(None), Prompting(True, "Be brief.", {"enable_thinking": False}))
    assert text_of(renderer) == "Be brief.\n\nWhy? So.<|end|>"
    assert text_of(renderer, (Message("user", "Why?"),)).startswith("\n\nSystem: Be brief.\n\nHuman: Why?")
    assert "enable_thinking has no effect" in renderer.notices[0] and "blank line" in renderer.notices[1]


def test_an_argument_that_the_template_never_reads_is_named_with_the_nearest(tokenizer_with):
    renderer = Renderer(tokenizer_with("qwen3"), Prompting(template_args={"enable_thinkng": False}))
    assert "never reads enable_thinkng" in renderer.notices[0] and "'enable_thinking'" in renderer.notices[0]
    assert renderer.prompting.template_args == {}


@pytest.mark.parametrize("arguments", [{"messages": []}, {"a %}": 1}, {"enable_thinking": "False"}])
def test_arguments_that_cannot_mean_what_was_meant_are_refused(arguments):
    with pytest.raises(InputError) as refusal:
        validate({"task": {"kind": "language", "template_args": arguments}})
    assert refusal.value.problems[0].setting == "task.template_args"


def test_checkpoints_exports_and_later_runs_keep_the_text_of_training(
    tune, make_tiny_model, workbench, store, tmp_path, write_rows
):
    base = make_tiny_model(chat_template=template("qwen3"))
    settings = {"task.system_prompt": SYSTEM, "task.template_args.enable_thinking": False}
    run = tune("sft", {"task.model": str(base), "training.steps": 1, "training.lora": True} | settings)
    own = AutoTokenizer.from_pretrained(base)

    def asked(tokenizer, *before, **arguments):
        chat = [*({"role": "system", "content": text} for text in before), QUESTION]
        return tokenizer.apply_chat_template(chat, tokenize=False, add_generation_prompt=True, **arguments)

    assert workbench("export", run.id, tmp_path / "out")[0] == 0
    exported = AutoTokenizer.from_pretrained(tmp_path / "out")
    assert asked(exported) == asked(own, SYSTEM, enable_thinking=False) != asked(own, SYSTEM)
    assert asked(exported, "Other.", enable_thinking=True) == asked(own, "Other.")

    later = tune("reward-model", {"task.model": str(tmp_path / "out"), "training.steps": 1})
    assert "keeps the system prompt" in " ".join(later.record().notices)
    files = Locator(store).find(later.id)
    assert load_renderer(files).prompting == Prompting(True, SYSTEM, {"enable_thinking": False})
    for text, system in (("New.", ["New."]), ("", [])):
        changed = load_renderer(files, prompting=Prompting(system_prompt=text)).tokenizer
        assert asked(changed) == asked(own, *system, enable_thinking=False)

    render = ("data", "render", write_rows([{"prompt": "Why?"}]), "--as", "prompt", "--model")
    options = ("--system-prompt", SYSTEM, "--template-arg", "enable_thinking=false")
    for arguments in ((run.id,), (base, *options)):
        assert json.loads(workbench(*render, *arguments)[1])["text"] == asked(exported)
