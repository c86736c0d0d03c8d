import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.experiment.documents import differences, parse_assignment, with_values
from workbench.experiment.files.presets import list_presets, locate_experiment
from workbench.experiment.files.toml_files import read_experiment, write_experiment
from workbench.experiment.seeds import format_seeds, parse_seeds
from workbench.experiment.validation import validate
from workbench.system.errors import InputError

EXAMPLE = """name = "CartPole 平衡"
[task]
kind = "control"
env = "CartPole-v1"
[algorithm]
name = "ppo"
learning_rate = 3e-4
[training]
steps = 100_000
"""


@pytest.mark.parametrize("preset", list_presets(), ids=lambda preset: preset.name)
def test_a_preset_is_valid_and_survives_saving(preset, tmp_path):
    experiment = read_experiment(preset.path).experiment
    write_experiment(tmp_path / "saved.toml", experiment, [0, 1, 2, 7])
    saved = read_experiment(tmp_path / "saved.toml")
    assert saved.experiment == experiment
    assert saved.seeds == (0, 1, 2, 7)


@given(st.text())
def test_any_name_survives_saving(tmp_path_factory, name):
    path = tmp_path_factory.getbasetemp() / "named.toml"
    write_experiment(path, validate({"name": name}))
    assert read_experiment(path).experiment.name == name


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_from_a_windows_editor_reads_the_same(tmp_path, encoding):
    (path := tmp_path / "experiment.toml").write_bytes(EXAMPLE.replace("\n", "\r\n").encode(encoding))
    experiment = read_experiment(path).experiment
    assert (experiment.name, experiment.algorithm.learning_rate) == ("CartPole 平衡", 3e-4)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b'name = "a"\nseed = 0,5\n', "line 2"),
        ('\nname = "é"'.encode("latin-1"), "line 2, is not UTF-8"),
        (b"", "holds no settings"),
    ],
)
def test_an_unreadable_file_is_refused_with_the_cause(tmp_path, content, words):
    (path := tmp_path / "experiment.toml").write_bytes(content)
    with pytest.raises(InputError, match=words):
        read_experiment(path)


def test_paths_in_a_file_are_relative_to_the_file(tmp_path):
    for name in ("maze.py", "pairs.jsonl", "CartPole-v1"):
        (tmp_path / name).touch()
    (path := tmp_path / "experiment.toml").write_text("seed = 0")
    assert (
        read_experiment(path, {"task.env": "maze:Maze-v0"}).experiment.task.env
        == f"{tmp_path / 'maze.py'}:Maze-v0"
    )
    assert read_experiment(path, {"task.dataset": "pairs.jsonl"}).experiment.task.dataset == str(
        tmp_path / "pairs.jsonl"
    )
    assert read_experiment(path).experiment.task.env == "CartPole-v1"


def test_setting_the_seed_overrides_a_files_list_of_seeds(tmp_path):
    (path := tmp_path / "experiment.toml").write_text("seeds = [1, 2]")
    assert read_experiment(path).seeds == (1, 2)
    assert read_experiment(path, {"seed": 9}).seeds == (9,)


def test_a_misspelt_preset_gets_the_nearest_name():
    with pytest.raises(InputError, match="Did you mean 'cartpole-ppo'"):
        locate_experiment("cartpol-ppo")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("a=1e-6", 1e-6),
        ("a=100_000", 100_000),
        ("a=true", True),
        ("a=[8, 8]", [8, 8]),
        ("a=Taxi-v4", "Taxi-v4"),
        ("a=x=y", "x=y"),
    ],
)
def test_an_assignment_is_toml_or_else_text(text, value):
    assert parse_assignment(text) == ("a", value)


def test_a_key_cannot_reach_into_a_plain_value():
    with pytest.raises(InputError, match="no 'x' to set"):
        with_values({"seed": 1}, {"seed.x": 2})


def test_only_differing_settings_are_differences():
    first = {"name": "a", "task": {"env": "E", "reward": [{"weight": 1}]}, "algorithm": {"gamma": 0.9}}
    second = {"name": "b", "task": {"env": "E", "reward": [{"weight": 2}]}, "algorithm": {}}
    assert differences([first, second]) == {"task.reward.0.weight": [1, 2], "algorithm.gamma": [0.9, None]}


@given(st.lists(st.integers(0, 40), min_size=1, unique=True))
def test_seeds_survive_being_written_and_read(seeds):
    assert parse_seeds(format_seeds(seeds)) == seeds


def test_seeds_may_be_spans_and_lists():
    assert parse_seeds("0 - 2, 7 1") == [0, 1, 2, 7]
    assert format_seeds([0, 1, 2, 7]) == "0-2,7"


@pytest.mark.parametrize("text", ["", "a", "4-1", "-1", "0-4000000000", "9999999999", "1.5"])
def test_other_seeds_are_refused(text):
    with pytest.raises(InputError):
        parse_seeds(text)


def test_spaces_from_a_web_page_are_read_as_spaces_and_kept_inside_text(tmp_path):
    text = 'name\xa0=\xa0"a\xa0b"\u200b\n[training]\n\xa0\xa0steps = 7\u202f# it\'s short\n'
    (path := tmp_path / "pasted.toml").write_text(text, encoding="utf-8")
    experiment = read_experiment(path).experiment
    assert (experiment.name, experiment.training.steps) == ("a\xa0b", 7)


def test_a_file_saved_to_share_still_finds_its_environment_when_the_folder_moves(tmp_path):
    (here := tmp_path / "here").mkdir()
    (here / "room.py").touch()
    experiment = validate({"task": {"env": f"{here.resolve() / 'room.py'}:Room"}})
    write_experiment(here / "a.toml", experiment, to_share=True)
    assert 'env = "room.py:Room"' in (here / "a.toml").read_text()
    there = here.rename(tmp_path / "there").resolve()
    assert read_experiment(there / "a.toml").experiment.task.env == f"{there / 'room.py'}:Room"
