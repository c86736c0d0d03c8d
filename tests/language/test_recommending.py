"""`workbench new` for a model and a dataset."""

import tomllib
from dataclasses import replace

import pytest

from tests.support.tiny_models import PAIRS
from workbench.experiment.editing.draft import Draft
from workbench.experiment.recommended.choosing import measure_and_recommend
from workbench.experiment.validation import validate
from workbench.models.memory import inputs

SUMS = [
    {"question": f"Question {number}?", "answer": "Use mild soap.\n" * 60 + "#### 7"} for number in range(20)
]


@pytest.fixture
def new(workbench, tiny_gpt2, write_rows):
    def new(rows, algorithm, *changes):
        sets = [word for change in changes for word in ("--set", change)]
        named = ("--model", tiny_gpt2, "--dataset", write_rows(rows), "--algorithm", algorithm)
        status, text, error = workbench("new", *named, *sets)
        return validate(tomllib.loads(text)) if status == 0 else error

    return new


def test_problems_get_a_verifier_and_room_for_their_solutions(new, tiny_gpt2):
    from transformers import AutoTokenizer

    experiment = new(SUMS, "grpo")
    solution = len(AutoTokenizer.from_pretrained(tiny_gpt2).encode(SUMS[0]["answer"]))
    assert [part.kind for part in experiment.task.reward] == ["numeric"]
    assert 256 < solution < experiment.algorithm.max_new_tokens < experiment.algorithm.max_length <= 512


def test_prompts_without_answers_need_a_reward_of_the_users_choice(new):
    prompts = [{"prompt": row["prompt"]} for row in PAIRS]
    assert "Set task.reward" in new(prompts, "grpo")
    assert [part.kind for part in new(prompts, "grpo", "task.reward=length").task.reward] == ["length"]


def test_sft_reads_pairs_and_problems_for_what_they_are(new):
    tasks = [
        {"text": f"Write f{n}.", "code": f"def f{n}(): return 1", "test_list": [f"assert f{n}()"]}
        for n in range(9)
    ]
    assert [new(rows, "sft").task.rows for rows in (PAIRS, tasks)] == ["preference", "code"]


def test_what_is_set_stays_and_the_rest_suits_it(new):
    own, plain = new(PAIRS, "dpo", "training.lora=true", "training.steps=7"), new(PAIRS, "dpo")
    assert (own.training.steps, own.training.epochs, plain.training.epochs) == (7, None, 3)
    assert own.algorithm.learning_rate > plain.algorithm.learning_rate


def test_a_large_model_gets_lora_and_then_four_bits_as_memory_shrinks(new, monkeypatch):
    shape, machine = inputs.Shape(7 * 10**9, 32, 4096, 11008, 32000, 4096, gated=True), inputs.measure_machine
    monkeypatch.setattr(inputs, "_shape", lambda *_: (shape, True))
    chosen = []
    for gigabytes in (80, 10):
        monkeypatch.setattr(
            inputs,
            "measure_machine",
            lambda *named, size=gigabytes, **more: replace(machine(*named, **more), memory=size << 30),
        )
        chosen.append(new(PAIRS, "dpo").training)
    assert [(each.lora, each.load_in_4bit) for each in chosen] == [(True, False), (True, True)]


def test_the_form_gets_what_new_prints_and_drops_it_for_other_data(new, tiny_gpt2, write_rows, store):
    expected, draft = new(SUMS, "grpo"), Draft.blank("language")
    draft.choose_algorithm("grpo")
    draft.set("task.model", str(tiny_gpt2))
    draft.set("task.dataset", expected.task.dataset)
    draft.take(measure_and_recommend(draft.given(), store.folder))
    assert draft.resolve().experiment == expected
    draft.set("task.dataset", write_rows([{"prompt": row["prompt"]} for row in PAIRS], "prompts.jsonl"))
    draft.take(measure_and_recommend(draft.given(), store.folder))
    assert draft.value("task.reward") == [] and draft.recommendation.missing
