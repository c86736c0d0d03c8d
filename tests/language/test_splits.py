"""Which prompts each stage trains on and holds out. Nothing here trains, so no model is needed."""

import json
import shutil

import pytest

from workbench.data.rows import as_chat
from workbench.experiment.documents import with_values
from workbench.experiment.validation import validate
from workbench.jobs.planning import create_runs
from workbench.language.preparation import before_checks
from workbench.language.splits import split_rows
from workbench.system.errors import InputError
from workbench.training.protocol import Context


def pairs(numbers, each=1):
    return [
        {"prompt": f"Ask {n}", "chosen": f"good {n} {rank // 2}", "rejected": f"bad {rank}"}
        for n in numbers
        for rank in range(each if each > 0 else 1 + n % 5)
    ]


def answers(numbers):
    return [{"prompt": f"Ask {n}", "completion": "fine"} for n in numbers]


def chats(numbers):
    system = {"role": "system", "content": "Be kind."}
    turns = (
        [{"role": "user", "content": f"ask  {n}"}, {"role": "assistant", "content": "a"}] for n in numbers
    )
    more = [{"role": "user", "content": "And?"}, {"role": "assistant", "content": "b"}]
    return [{"messages": [system, *first, *more]} for first in turns]


def asked(rows):
    """The number in each row's first question."""
    firsts = (next(turn for turn in as_chat(row.prompt) if turn.role == "user") for row in rows)
    return {int(turn.content.split()[-1]) for turn in firsts}


@pytest.fixture
def file(tmp_path):
    def write(rows, name):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("\n".join(map(json.dumps, rows)))
        return str(tmp_path / name)

    return write


@pytest.fixture
def planned(store):
    """`planned("dpo", settings)` gives the job's runs, each one's split, and the notices."""

    def plan(algorithm, settings):
        experiment = validate(with_values({"algorithm": {"name": algorithm}}, settings))
        runs, notices = create_runs(store, [experiment], [0]), []
        before_checks(
            {run: Context(run.experiment(), (0,), store, notify=notices.append, run=run) for run in runs}
        )
        return runs, [split_rows(run.experiment(), run) for run in runs], notices

    return plan


def assert_no_leak(splits):
    held_out = set().union(*(asked(split.held_out) for split in splits))
    assert all(split.held_out and held_out.isdisjoint(asked(split.train)) for split in splits)


@pytest.mark.parametrize(
    "own", [answers(range(200)), answers(range(50, 700)), answers(range(0, 200, 7)), chats(range(150))]
)
def test_a_stage_with_its_own_dataset_trains_on_no_prompt_that_any_stage_holds_out(planned, file, own):
    dataset = {"task.dataset": file(pairs(range(200)), "pairs.jsonl")}
    _, [alone], _ = planned("dpo", dataset)
    _, [sft, dpo], _ = planned("dpo", dataset | {"stages.sft.dataset": file(own, "own.jsonl")})
    assert asked(dpo.held_out).isdisjoint(asked(sft.train)) and sft.held_out
    if "prompt" in own[0]:
        assert_no_leak([sft, dpo])
    assert (dpo.held_out, dpo.train) == (alone.held_out, alone.train)


def test_ranked_pairs_are_split_once_for_sft_a_reward_model_and_ppo(planned, file):
    stages = {"stages.sft": {}, "stages.reward_model": {}}
    _, splits, _ = planned("ppo", {"task.dataset": file(pairs(range(100), each=0), "p.jsonl")} | stages)
    assert_no_leak(splits)
    assert asked(splits[0].held_out) == asked(splits[1].held_out) == asked(splits[2].held_out)


def test_sft_on_a_spreadsheet_of_pairs_imitates_each_chosen_answer_once(planned, tmp_path):
    lines = [f"Ask {n},yes {n},no {rank},other" for n in range(20) for rank in range(2)]
    (tmp_path / "pairs.csv").write_text("\n".join(["Kunde,Gut,Schlecht,response", *lines]))
    columns = {"prompt": "Kunde", "chosen": "Gut", "rejected": "Schlecht"}
    task = {"dataset": str(tmp_path / "pairs.csv"), "columns": columns}
    _, [sft, dpo], _ = planned("dpo", {"task": task, "stages.sft": {}})
    assert [(row.prompt, row.completion) for row in sft.train] == [
        (row.prompt, row.chosen) for row in dpo.train[::2]
    ]


def test_no_stage_trains_on_any_prompt_of_the_held_out_dataset(planned, file):
    task = {"dataset": file(pairs(range(50)), "a.jsonl"), "held_out": file(pairs(range(50, 80)), "b.jsonl")}
    own = file(answers(range(100)), "own.jsonl")
    _, splits, _ = planned("dpo", {"task": task | {"held_out_rows": 5}, "stages.sft.dataset": own})
    assert_no_leak(splits)
    assert asked(splits[0].train).isdisjoint(range(50, 80))


def test_a_datasets_own_test_rows_are_evaluated_and_no_stage_trains_on_their_prompts(planned, file, tmp_path):
    file(answers(range(42)), "set/train.jsonl")
    file(answers(range(40, 50)), "set/test.jsonl")
    later = file(pairs(range(100)), "pairs.jsonl")
    _, [sft, dpo], _ = planned("dpo", {"task.dataset": later, "stages.sft.dataset": str(tmp_path / "set")})
    assert asked(sft.held_out) == set(range(40, 50))
    assert_no_leak([sft, dpo])


@pytest.mark.parametrize("has_plan", [True, False], ids=["stored", "of version 0.1"])
def test_a_run_on_an_earlier_runs_model_holds_out_nothing_that_it_trained_on(planned, file, has_plan):
    own = file(answers(range(100)), "own.jsonl")
    [earlier], [sft], _ = planned("sft", {"task.dataset": own, "task.held_out_fraction": 0.05})
    if not has_plan:
        earlier.split_file.unlink()
    task = {"model": earlier.id, "dataset": file(pairs(range(110)), "p.jsonl"), "held_out_fraction": 0.3}
    [run], [dpo], _ = planned("dpo", {"task": task})
    assert_no_leak([sft, dpo])
    assert asked(dpo.held_out) == asked(sft.held_out) | set(range(100, 110))
    shutil.rmtree(earlier.path)
    assert split_rows(run.experiment(), run) == dpo


def test_a_run_is_told_when_an_earlier_one_has_trained_on_all_its_prompts_or_held_them_all_out(planned, file):
    [earlier], [sft], _ = planned("sft", {"task.dataset": file(answers(range(100)), "own.jsonl")})
    for rows, words in ((sft.train, "optimistic"), (sft.held_out, "held out all of these")):
        task = {"model": earlier.id, "dataset": file(pairs(asked(rows)), "p.jsonl")}
        _, [dpo], notices = planned("dpo", {"task": task})
        assert dpo.train and dpo.held_out and words in " ".join(notices)


def test_a_stage_whose_prompts_are_all_held_out_is_refused(planned, file):
    task = {"dataset": file(pairs(range(50)), "a.jsonl"), "held_out": file(pairs(range(50, 80)), "b.jsonl")}
    with pytest.raises(InputError, match="is held out too"):
        planned("dpo", {"task": task, "stages.sft.dataset": file(answers(range(50, 60)), "own.jsonl")})


def test_prompts_that_differ_only_in_their_system_message_can_be_split(planned, file):
    rows = [{"system": f"Passage {n}", "prompt": "Sum it up.", "completion": "ok"} for n in range(30)]
    _, [split], _ = planned("sft", {"task.dataset": file(rows, "a.jsonl")})
    assert (len(split.train), len(split.held_out)) == (27, 3)


def test_a_run_of_version_0_1_keeps_its_rows_though_its_folder_has_test_rows(planned, file, tmp_path):
    _, [before], _ = planned("sft", {"task.dataset": file(answers(range(40)), "set/train.jsonl")})
    file(answers(range(40, 50)), "set/test.jsonl")
    [run], _, _ = planned("sft", {"task.dataset": str(tmp_path / "set")})
    run.split_file.unlink()
    split = split_rows(run.experiment(), run)
    assert (split.train, split.held_out) == (before.train, before.held_out)
