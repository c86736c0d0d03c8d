"""`task.wrappers`, and environments that a function makes."""

import shutil
import tomllib
from pathlib import Path

import pytest

from tests.control.building import BACKENDS, quick
from workbench.analysis.comparison.tasks import same_tasks, task_of
from workbench.control.checkpoints import open_saved
from workbench.control.compiled.envs.twins import Twin
from workbench.control.envs.factory import episode_limit, make_environment, probe
from workbench.control.envs.wrappers.state import use_statistics
from workbench.control.family import evaluate
from workbench.experiment.code import named_code
from workbench.experiment.control.experiment import ControlTask
from workbench.experiment.documents import parse_assignment, with_values
from workbench.experiment.files.toml_files import read_experiment, write_experiment
from workbench.experiment.search.files import read_sweep, write_sweep
from workbench.experiment.secrets import refuse_tokens
from workbench.experiment.validation import validate
from workbench.jobs.forking import prepare_fork
from workbench.jobs.planning import create_runs
from workbench.jobs.remote.inputs import Inputs
from workbench.jobs.resuming import prepare_resume
from workbench.runs.agreements import ConsentNeeded
from workbench.runs.run import Run
from workbench.runs.store import Entry
from workbench.system import code_guard
from workbench.system.errors import InputError
from workbench.training.process import train_job

OWN = Path(__file__).with_name("own.py")
STACK = {"name": "FrameStackObservation", "stack_size": 3}


def own(name):
    return f"{OWN}:{name}"


def curves(run):
    return {name: (each.steps.tolist(), each.values.tolist()) for name, each in run.curves().items()}


@pytest.mark.parametrize(
    "text",
    [
        '["ClipAction", { name = "ClipReward", max_reward = inf }]',
        '[{ name = "ClipAction" }, { name = "ClipReward", args = { max_reward = inf } }]',
    ],
)
def test_wrappers_are_text_or_tables_and_are_stored_as_tables(text, tmp_path):
    experiment = validate(with_values({}, dict([parse_assignment(f"task.wrappers={text}")])))
    write_experiment(tmp_path / "e.toml", experiment)
    stored = tomllib.loads((tmp_path / "e.toml").read_text())["task"]["wrappers"]
    assert stored == [{"name": "ClipAction"}, {"name": "ClipReward", "max_reward": float("inf")}]


def test_a_list_whose_quotes_the_shell_removed_is_read():
    key, value = parse_assignment("task.wrappers=[ClipAction, mine.py:Noise]")
    task = validate(with_values({}, {key: value})).task
    assert [wrapper.name for wrapper in task.wrappers] == ["ClipAction", "mine.py:Noise"]


def test_wrappers_apply_in_order_and_rule_out_the_compiled_twin():
    task = ControlTask(wrappers=[{"name": "SelectObservation", "indices": [0, 2]}, STACK])
    whole = make_environment(ControlTask()).reset(seed=3)[0]
    assert make_environment(task).reset(seed=3)[0].tolist() == [whole[[0, 2]].tolist()] * 3
    assert make_environment(hidden := ControlTask(env="CartPoleNoVel-v1")).reset(seed=3)[0].shape == (2,)
    assert Twin.of(task) is None and Twin.of(hidden) is None


def test_lists_become_the_tuples_arrays_and_types_that_gymnasium_wants():
    wrappers = [
        {"name": "RescaleAction", "min_action": [0.0], "max_action": [5.0]},
        {"name": "ReshapeObservation", "shape": [3, 1]},
        {"name": "DtypeObservation", "dtype": "float64"},
    ]
    environment = make_environment(ControlTask(env="Pendulum-v1", wrappers=wrappers))
    observation = environment.reset(seed=0)[0]
    assert (observation.shape, observation.dtype, environment.action_space.high[0]) == ((3, 1), "float64", 5)


@pytest.mark.parametrize(
    ("task", "setting", "words"),
    [
        ({"wrappers": ["FrameStack"]}, "task.wrappers.0.name", "Did you mean 'FrameStackObservation'"),
        ({"wrappers": ["FrameStackObservation"]}, "task.wrappers.0", "needs the argument stack_size"),
        ({"wrappers": [STACK | {"padding": 0}]}, "task.wrappers.0.padding", "Did you mean 'padding_type'"),
        ({"wrappers": [STACK, "GrayscaleObservation"]}, "task.wrappers.1", "failed with"),
        ({"wrappers": ["Autoreset"]}, "task.wrappers.0.name", "Remove Autoreset"),
        ({"wrappers": ["AtariPreprocessing"]}, "task.wrappers.0", "is for Atari games"),
        ({"wrappers": ["TransformReward"]}, "task.wrappers.0", "file.py:Class"),
        ({"wrappers": [own("Scale")]}, "task.wrappers.0.name", "Did you mean 'Scaled'"),
        ({"env": own("several")}, "task.env", "must give one gymnasium.Env"),
        ({"env": own("long_pendulum"), "env_args": {"step": 1}}, "task.env_args", "Did you mean 'steps'"),
    ],
)
def test_a_wrapper_or_function_that_cannot_be_used_is_refused_with_the_cure(task, setting, words):
    with pytest.raises(InputError) as refusal:
        probe(ControlTask(**task))
    (problem,) = refusal.value.problems
    assert problem.setting == setting and words in problem.message


@pytest.mark.parametrize(
    ("task", "steps"),
    [
        ({"env": own("long_pendulum")}, 1500),
        ({"env": own("long_pendulum"), "env_args": {"steps": 5}, "max_episode_steps": 9}, 9),
        ({"env": "Pendulum-v1", "max_episode_steps": 300, "wrappers": ["TimeAwareObservation"]}, 300),
    ],
)
def test_a_functions_own_time_limit_holds_unless_the_task_sets_one(task, steps):
    environment = make_environment(ControlTask(**task))
    environment.reset(seed=0)
    assert next(step for step in range(1, 2000) if environment.step([0.0])[3]) == steps
    assert episode_limit(environment) == steps and environment.spec.max_episode_steps == steps


@pytest.mark.parametrize(
    ("task", "reported", "learnt_from"),
    [
        ({"env": own("Meter"), "wrappers": [{"name": "ClipReward", "max_reward": 1}]}, 50, 10),
        ({"env": own("clipped_meter")}, 50, 5),
        ({"env": own("Meter"), "wrappers": [{"name": own("Scaled"), "factor": 3}]}, 150, None),
    ],
)
def test_clipping_changes_what_is_learnt_from_and_not_the_return(task, reported, learnt_from, train):
    (run,) = train(quick("q-learning", steps=40, task=task))
    summary = run.record().summary
    assert (summary["reward/mean"], summary["eval/return"]) == (reported, reported)
    assert summary.get("reward/wrapped") == learnt_from


@pytest.mark.parametrize("backend", BACKENDS)
def test_wrappers_with_statistics_resume_exactly(backend, train):
    wrappers = ["NormalizeObservation", "NormalizeReward", "RecordEpisodeStatistics", STACK]
    document = quick("ppo", steps=256, task={"wrappers": wrappers}, training={"backend": backend})
    document["training"] |= {"eval_every": 128, "eval_episodes": 2}
    (whole,), (half,) = train(document), train(document, {"training.steps": 128})
    train_job(prepare_resume([half], {"training.steps": 256}))
    assert curves(half)["loss/total"] == curves(whole)["loss/total"]
    assert half.record().notices == whole.record().notices


def test_old_habits_just_train(train):
    (run,) = train(quick("ppo", own("OldHabits"), 64, task={"wrappers": ["NormalizeReward"]}))
    assert run.record().summary["eval/return"] == 6 and not run.record().notices


def test_a_wrappers_file_is_saved_by_a_relative_path_and_uploaded(tmp_path, store):
    shutil.copy(OWN, tmp_path / "mine.py")
    (file := tmp_path / "e.toml").write_text('task.wrappers = ["ClipAction", "mine.py:Scaled"]')
    experiment = read_experiment(file).experiment
    assert list(named_code(experiment)) == [f"{tmp_path / 'mine.py'}:Scaled"]
    write_experiment(file, experiment, to_share=True)
    assert 'name = "mine.py:Scaled"' in file.read_text()
    assert tmp_path / "mine.py" in Inputs(create_runs(store, [experiment], [0]), tmp_path).files.values()


def test_the_wrapper_of_someone_elses_run_needs_consent(tmp_path, store):
    (run,) = create_runs(store, [validate({"task": {"wrappers": [own("Scaled")]}})], [0])
    theirs = Run(Path(shutil.copytree(run.path, tmp_path / "theirs" / run.id)))
    code_guard.forget()
    with pytest.raises(ConsentNeeded):
        make_environment(theirs.experiment().task)
    code_guard.forget()


def test_a_wrappers_secret_is_named_by_its_variable(monkeypatch):
    with pytest.raises(InputError, match=r"\$\{PASSWORD\}"):
        refuse_tokens({"task": {"wrappers": [{"name": own("Scaled"), "password": "hunter22"}]}})
    monkeypatch.setenv("LAB", "open-sesame-1")
    environment = make_environment(ControlTask(wrappers=[{"name": own("Scaled"), "password": "${LAB}"}]))
    assert environment.get_wrapper_attr("password") == "open-sesame-1"


def test_evaluation_normalises_by_the_statistics_of_training(train):
    (run,) = train(quick("ppo", steps=128, task={"wrappers": ["NormalizeObservation"]}))
    agent, environment = open_saved(run, "last").agent, make_environment(run.experiment().task)
    use_statistics(environment, agent.tensors)
    raw = make_environment(ControlTask()).reset(seed=5)[0]
    mean, variance = (agent.tensors[f"wrapper_statistics.0.{name}"] for name in ("mean", "var"))
    assert 0 < variance[0] < 0.1  # The cart has hardly moved.
    assert environment.reset(seed=5)[0] == pytest.approx((raw - mean) / variance**0.5, rel=1e-3)
    assert evaluate(run, run.checkpoints().find(), None)["eval/return"] == run.record().summary["eval/return"]


def test_a_fork_with_new_episodes_keeps_the_statistics_that_its_agent_learnt_by(train, store):
    (parent,) = train(quick("ppo", steps=2048, task={"wrappers": ["NormalizeObservation"]}))
    (fork,) = prepare_fork(store, [parent], "last", {"seed": 7, "training.steps": 2049})
    train_job([fork])
    before, after = (open_saved(run, "last").agent.tensors for run in (parent, fork))
    # New observations can dilute the old ones' variance only by their share.
    share = 2048 / fork.record().step
    assert (
        share > 0.9 and (after["wrapper_statistics.0.var"] > share * before["wrapper_statistics.0.var"]).all()
    )


@pytest.mark.parametrize(
    "wrapper", ["FlattenObservation", {"name": "FilterObservation", "filter_keys": ["a"]}]
)
def test_a_mask_in_the_observation_survives_wrappers(wrapper, train):
    (run,) = train(quick("ppo", own("OneDoor"), 64, task={"wrappers": [wrapper]}))
    assert set(run.curves()["reward/mean"].values) == {1}


def test_a_sweep_over_whole_lists_of_wrappers_finds_their_files_beside_it(tmp_path):
    shutil.copy(OWN, tmp_path / "mine.py")
    (file := tmp_path / "e.toml").write_text('[sweep.vary]\n"task.wrappers" = [[], ["mine.py:Scaled"]]')
    sweep = read_sweep(file)
    assert sweep.experiment_at(sweep.grid[1]).task.wrappers[0].name == f"{tmp_path / 'mine.py'}:Scaled"
    write_sweep(file, sweep, to_share=True)
    assert str(tmp_path) not in file.read_text()


def test_only_wrappers_that_may_change_the_return_make_another_task(store):
    wrappers = ([], [STACK, "NormalizeReward"], [own("Scaled")])
    runs = [create_runs(store, [validate({"task": {"wrappers": each}})], [0])[0] for each in wrappers]
    assert same_tasks([task_of(run.record(), run.document()) for run in runs]) == [[0, 1], [2]]
    assert len({Entry.read(run).config_hash for run in runs}) == 3
