import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.mutations import mutants
from workbench.experiment.editing.draft import Draft
from workbench.experiment.files.presets import locate_experiment
from workbench.experiment.files.toml_files import ExperimentFile, read_experiment
from workbench.experiment.registry import ALGORITHMS, experiment_model
from workbench.experiment.search.axes import description_at, holds_several, read_axis
from workbench.experiment.search.files import read_sweep, write_sweep
from workbench.experiment.search.ranges import Range, parse_range
from workbench.experiment.search.sweep import Sweep
from workbench.experiment.settings import walk
from workbench.experiment.validation import validate
from workbench.jobs.sweeps.starting import objective
from workbench.system.errors import InputError
from workbench.system.locations import EXPERIMENTS

RATE, STEPS, GAMMA = "algorithm.learning_rate", "training.steps", "algorithm.gamma"


def values(key, text):
    return list(read_axis(key, description_at(experiment_model("control", "ppo"), key), text).values)


def sweep(varied, document=None, seeds=(0,), **settings):
    return Sweep(ExperimentFile(validate(document or {}), seeds), settings, varied)


@pytest.mark.parametrize(
    ("key", "text", "expected"),
    [
        (GAMMA, "0.9, 0.99", [0.9, 0.99]),
        (GAMMA, "[0.9,0.99, 0.9]", [0.9, 0.99]),
        (GAMMA, "0.9..1", [0.9, 0.925, 0.95, 0.975, 1]),
        (GAMMA, "0.1 to 0.7 step 0.2", [0.1, 0.3, 0.5, 0.7]),
        (GAMMA, "-0.3..0.1 by 0.1", [-0.3, -0.2, -0.1, 0, 0.1]),
        (RATE, "1e-4..1e-2 log x5", [1e-4, 3.16e-4, 1e-3, 3.16e-3, 1e-2]),
        (RATE, "1E-4 … 1E-2, ×3, LOG", [1e-4, 1e-3, 1e-2]),
        (STEPS, "50,000, 100,000", [50_000, 100_000]),
        (STEPS, "1,2,4", [1, 2, 4]),
        (STEPS, "3..6", [3, 4, 5, 6]),
        (STEPS, "10,000..1e6 log x3", [10_000, 100_000, 1_000_000]),
        ("training.eval_every", "unset, 0", [None, 0]),
        ("algorithm.hidden_sizes", "32; 64, 64", [[32], [64, 64]]),
        ("training.stop_on_fault", "on, False", [True, False]),
        ("task.env", "CartPole-v1, ../own.py:Maze", ["CartPole-v1", "../own.py:Maze"]),
        ("task.env_args.size", "4..6", [4, 5, 6]),
        ("task.env_args.map_name", "4x4, 8x8", ["4x4", "8x8"]),
        ("task.env_args", "a = 1, b = 2; a = 3", [{"a": 1, "b": 2}, {"a": 3}]),
    ],
)
def test_a_list_or_range_becomes_the_values_that_it_means(key, text, expected):
    assert values(key, text) == expected


@pytest.mark.parametrize("text", ["0,99", "100,000", "100,", "1e-6", ""])
def test_one_number_with_a_comma_is_not_a_list(text):
    assert not holds_several(description_at(experiment_model("control", "ppo"), STEPS), text)


@pytest.mark.parametrize(
    ("varied", "setting", "words"),
    [
        ({STEPS: "1..1e9 step 1"}, STEPS, "more than 1,000 values"),
        ({RATE: "0.1..1 x1000000000"}, RATE, "more than 1,000 values"),
        ({RATE: "0.1..1 step 1e-320"}, RATE, "more than 1,000 values"),
        ({RATE: "1..1e999"}, RATE, "beyond"),
        ({RATE: "0..1 log"}, RATE, "above 0"),
        ({RATE: "1..0.1"}, RATE, "upwards"),
        ({RATE: "0.1..1 sideways"}, RATE, "not a range"),
        ({STEPS: "1.5..4"}, STEPS, "whole"),
        ({GAMMA: "0.9, 1.5"}, GAMMA, "at most 1"),
        ({GAMMA: "0,9; 0,99"}, GAMMA, "not a number"),
        ({GAMMA: []}, GAMMA, "no values"),
        ({"algorithm.gama": [0.9]}, "algorithm.gama", "Did you mean 'gamma'"),
        ({"algorithm.name": "ppo, dqm"}, "algorithm.name", "Did you mean 'dqn'"),
        ({"seed": [1, 2]}, "seed", "set seeds"),
        (
            {STEPS: "1..1000 x1000", RATE: "0.1..1 x1000", GAMMA: "0..1 x1000"},
            "sweep",
            "1,000,000,000 trials",
        ),
        ({}, "sweep", "[sweep.vary]"),
    ],
)
def test_a_bad_sweep_is_refused_at_the_setting_that_causes_it(varied, setting, words):
    with pytest.raises(InputError) as refused:
        sweep(varied)
    assert (refused.value.problems[0].setting, words in str(refused.value)) == (setting, True), refused.value


def test_seeds_count_towards_the_limit_on_runs():
    with pytest.raises(InputError, match="12,800 runs"):
        sweep({STEPS: "1..50 step 1"}, seeds=tuple(range(256)))


@given(st.floats(1e-9, 1e6), st.floats(1.001, 1e6), st.booleans(), st.integers(2, 40))
def test_a_range_keeps_its_ends_and_its_count_and_reads_back_the_same(low, factor, logarithmic, count):
    span = Range(low, low * factor, False, logarithmic, count)
    found = span.values()
    assert (found[0], found[-1], len(found), sorted(found)) == (span.low, span.high, count, found)
    assert parse_range(str(span), False) == span


@given(
    st.text("0123456789.,;e-+ xlogstepby×[]_", max_size=24), st.sampled_from([RATE, STEPS, "task.env_args.a"])
)
def test_any_text_is_read_or_refused(text, key):
    try:
        assert values(key, text)
    except InputError as error:
        assert error.problems[0].setting == key


def test_combinations_that_cannot_train_are_left_out_and_idle_settings_make_no_repeats():
    grpo = {"task": {"kind": "language"}, "algorithm": {"name": "grpo"}}
    found = sweep({"algorithm.batch_size": [8, 12], "algorithm.group_size": [4, 8]}, grpo)
    assert (found.trial_count, "whole groups" in found.left_out[0].message) == (3, True)
    ppo = grpo | {"algorithm": {"name": "ppo"}}
    control, target = "algorithm.kl_control", "algorithm.kl_target"
    assert sweep({control: "adaptive, fixed", target: [3, 6]}, ppo).grid == [
        {control: "adaptive", target: 3},
        {control: "adaptive", target: 6},
        {control: "fixed"},
    ]


def test_each_algorithm_takes_only_the_varied_settings_that_it_has():
    varied = {"algorithm.name": "ppo, dqn", "algorithm.clip_range": [0.1, 0.3]}
    found = sweep(varied, {"algorithm": {"epochs": 3}}, recommended=False)
    ppo, _, dqn = (found.experiment_at(each).algorithm for each in found.grid)
    assert (ppo.epochs, ppo.clip_range, dqn) == (3, 0.1, validate({"algorithm": {"name": "dqn"}}).algorithm)


def test_the_count_of_runs_includes_earlier_stages_and_a_search_of_few_values_is_short():
    staged = Sweep(
        read_experiment(locate_experiment("starter-rlhf"), {"seeds": "0-1"}), {}, {RATE: [1e-5, 1e-4]}
    )
    assert staged.run_count == 2 * 2 * 3
    assert sweep({GAMMA: [0.9, 0.99]}, method="search", trials=50).trial_count == 2


def test_a_metric_needs_a_known_better_end_or_a_goal():
    assert objective(sweep({GAMMA: [0.9]}, metric="loss/value")) == ("loss/value", False)
    assert objective(sweep({GAMMA: [0.9]}, metric="mine", goal="highest")) == ("mine", True)
    with pytest.raises(InputError, match="Did you mean 'eval/return'"):
        objective(sweep({GAMMA: [0.9]}, metric="eval/retrun"))


@pytest.mark.parametrize("algorithm", ALGORITHMS, ids=lambda algorithm: f"{algorithm.kind}-{algorithm.name}")
def test_every_field_can_be_varied_saved_and_opened_again(algorithm, tmp_path):
    draft = Draft.blank(algorithm.kind)
    draft.choose_algorithm(algorithm.name)
    for key, description, table in walk(draft.model, draft.document):
        if description.help and "." in key and (value := table[description.name]) not in ("", {}, []):
            axis = read_axis(key, description, [value])
            assert read_axis(key, description, axis.text()) == axis, key
    draft.vary(STEPS, "10..1000 log x3")
    draft.vary("training.eval_every", "unset, 5")
    write_sweep(tmp_path / "sweep.toml", draft.resolve_whole())
    assert Draft.of(read_sweep(tmp_path / "sweep.toml")).resolve_whole().grid == draft.resolve_whole().grid


def test_a_file_names_its_paths_from_where_it_lies_and_run_points_to_sweep(tmp_path):
    (tmp_path / "own.py").touch()
    (path := tmp_path / "a.toml").write_text(
        '[sweep.vary]\ntask.env = ["own.py:Maze"]\n"algorithm.gamma" = "0..1"'
    )
    assert read_sweep(path, {GAMMA: 0.5}).grid == [{"task.env": f"{tmp_path / 'own.py'}:Maze"}]
    with pytest.raises(InputError, match="workbench sweep"):
        read_experiment(path)


def test_a_draft_forgets_what_it_varied_when_the_setting_goes():
    draft = Draft.blank("control")
    draft.vary("algorithm.clip_range", "0.1, 0.3")
    draft.vary(GAMMA, "0.5, 0.9")
    draft.choose_algorithm("dqn")
    assert draft.resolve_whole().grid == [{GAMMA: 0.5}, {GAMMA: 0.9}]
    draft.set(GAMMA, 0.7)
    assert draft.resolve_whole().experiment.algorithm.gamma == 0.7


@pytest.mark.parametrize(
    "example", sorted((EXPERIMENTS / "sweeps").glob("*.toml")), ids=lambda path: path.stem
)
def test_a_damaged_sweep_is_refused_or_can_be_saved_again(tmp_path, example):
    counts = []
    for content in (example.read_bytes(), *mutants(example.read_bytes(), 100)):
        (path := tmp_path / "a.toml").write_bytes(content)
        try:
            found = read_sweep(path)
        except InputError:
            counts.append(None)
            continue
        write_sweep(path, found)
        counts.append(read_sweep(path).run_count)
        assert counts[-1] == found.run_count
    assert counts[0] and None in counts
