"""What must not be in a run, or in anything made from it, when it is shared."""

import pytest

from tests.control.building import quick
from tests.jobs.resuming.breaking import resume
from tests.jobs.resuming.experiments import walk
from tests.support.made_up_runs import make_runs
from workbench import api
from workbench.cli import main
from workbench.experiment.secrets import refuse_tokens, with_secrets
from workbench.runs.behaviour.samples import Sample
from workbench.system import secrets
from workbench.system.errors import InputError
from workbench.system.secrets import hide_tokens

ROBOT = """
import gymnasium as gym

class Robot(gym.Env):
    observation_space = action_space = gym.spaces.Discrete(2)

    def __init__(self, password):
        print("logging in with", password)
        assert password == "open sesame"

    def reset(self, *, seed=None, options=None):
        return 0, {}

    def step(self, action):
        return 0, 1.0, True, False, {}
"""


@pytest.fixture(autouse=True)
def no_secret_known(monkeypatch):
    monkeypatch.setattr(secrets, "_known", set())


@pytest.fixture
def robot(tmp_path, monkeypatch):
    monkeypatch.setenv("DOOR", "open sesame")
    (file := tmp_path / f"{tmp_path.name}.py").write_text(ROBOT)
    return quick("q-learning", f"{file}:Robot", 20, {"env_args": {"password": "${DOOR}"}})


def all_bytes(folder):
    return b"".join(file.read_bytes() for file in folder.rglob("*") if file.is_file())


@pytest.mark.parametrize(
    ("arguments", "key"),
    [
        ({"api_key": "abc"}, "api_key"),
        ({"password": 1234}, "password"),
        ({"broker": {"clientSecret": "x y"}}, "broker.clientSecret"),
        ({"accounts": [{"db_passwd": "x"}]}, "accounts.0.db_passwd"),
        ({"headers": {"Authorization": "Basic dTpw"}}, "headers.Authorization"),
        ({"dsn": "host=a password=hunter22"}, "dsn"),
        ({"wandb_key": "9f3a7c1e55d0b2a4"}, "wandb_key"),
    ],
)
def test_a_secret_among_an_environments_arguments_is_refused_with_the_cure(arguments, key):
    with pytest.raises(InputError, match=rf"task.env_args.{key}: .*environment variable.*\$\{{"):
        refuse_tokens({"task": {"env_args": arguments}})


def test_ordinary_arguments_pass_unchanged_and_a_missing_variable_is_named():
    ordinary = {"eos_token": "X", "sort_key": "time", "has_password": True, "price": "$5", "sizes": [1, 2]}
    refuse_tokens({"task": {"env_args": ordinary | {"api_key": "${NOT_SET}", "token": ""}}})
    assert with_secrets(ordinary) == ordinary
    with pytest.raises(InputError, match="NOT_SET is not set"):
        with_secrets({"api_key": "${NOT_SET}"})


def test_a_secret_named_by_its_variable_reaches_the_environment_and_no_file(robot, store, workbench):
    changes = [f"task.env={robot['task']['env']}", 'task.env_args.password="${DOOR}"', "training.steps=20"]
    options = [word for change in changes for word in ("--set", change)]
    (file := store.folder.with_name("robot.toml")).write_text('[algorithm]\nname = "q-learning"')
    assert workbench("run", file, *options)[0] == 0
    assert "logging in with [token hidden]" in store.runs()[0].log_tail()
    assert b"open sesame" not in all_bytes(store.folder)


def test_an_earlier_run_with_a_secret_resumes_and_shares_none(robot, train, store, workbench, tmp_path):
    (run,) = train(robot)
    run.experiment_file.write_text(run.experiment_file.read_text().replace("${DOOR}", "open sesame"))
    resume([run], {"training.steps": 40})
    assert run.record().step == 40
    secrets._known.clear()
    assert workbench("compare", run.path, "--export", tmp_path / "report.html")[0] == 0
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "${PASSWORD}" in page and "sesame" not in page
    assert api.open_run(run.path).settings["task"]["env_args"] == {"password": "${PASSWORD}"}
    assert workbench("fork", run.path)[0] == 2


@pytest.mark.parametrize(
    "text",
    ["api_key=ab12cd34", "{'password': 'ab12cd34'}", "API key: ab12cd34.", '{\\"apiKey\\": \\"ab12cd34\\"}'],
)
def test_a_labelled_secret_is_hidden(text):
    assert "ab12cd34" not in hide_tokens(text) and "[token hidden]" in hide_tokens(text)


def test_a_token_at_the_start_of_a_samples_line_is_hidden(store):
    (run,) = make_runs(store)
    run.append_samples([Sample(prompt="Key:\nhf_" + "t" * 34, response="")])
    assert run.samples()[0].prompt == "Key:\n[token hidden]"


def test_no_token_reaches_a_run_or_its_log(store, tmp_path, monkeypatch, capsys):
    secrets = {"ROBOT_API_KEY": "r0b0t-" + "s" * 12, "HF_TOKEN": "hf_" + "t" * 34}
    for name, value in secrets.items():
        monkeypatch.setenv(name, value)
    env = walk("")["task"]["env"]
    start = ["run", "cartpole-ppo", "--runs-dir", str(store.folder), "--set", f"task.env={env}", "--set"]
    assert main([*start, f"task.env_args.kind={secrets['HF_TOKEN']}"]) == 2
    assert "task.env_args.kind: This holds an access token" in capsys.readouterr().err
    assert main([*start, "task.env_args.kind=indiscreet"]) == 1
    (run,) = store.runs()
    assert "signing in with [token hidden]" in run.log_tail()
    assert "token=[token hidden] refuses [token hidden]" in run.record().error
    written = b"".join(file.read_bytes() for file in store.folder.rglob("*") if file.is_file())
    assert not [secret for secret in (*secrets.values(), "q" * 20) if secret.encode() in written]


@pytest.mark.parametrize(
    "text",
    [
        "sk-learn is a library",
        "hf_hub_download(x)",
        "the Bearer of bad news",
        "http://host:80/a@b",
        "password = input()",
        "Password: required",
    ],
)
def test_ordinary_text_is_not_taken_for_a_token(text):
    assert hide_tokens(text) == text
