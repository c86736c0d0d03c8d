"""The manual's links lead somewhere, its names exist, and its commands and examples work."""

import json
import re
import shlex
import shutil
import tomllib
from pathlib import Path
from pkgutil import resolve_name

import pytest

from docs import make_reference
from workbench.cli import COMMANDS, build_parser
from workbench.commands.terminal.options import changes_of
from workbench.experiment.files.lessons import Lesson, list_lessons
from workbench.experiment.files.presets import locate_experiment
from workbench.experiment.files.toml_files import read_experiment
from workbench.experiment.search.files import read_experiment_or_sweep
from workbench.experiment.validation import validate

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
WRITTEN = [page for page in PAGES if page.name != make_reference.FILE.name]
each_page = pytest.mark.parametrize("page", WRITTEN, ids=lambda page: page.name)

PROGRAM = re.compile(r"(?:(?:\.venv/bin/)?workbench|python start\.py(?! test| repair))(?: +|$)")
PLACEHOLDERS = {"N": "2", "PLACE": "1", "KIND": "text", "WHICH": "last", "KEY=VALUE": "seed=1"}
SHORT_RUN = {"training.steps": 64, "algorithm.envs": 1, "algorithm.rollout_steps": 64, "algorithm.epochs": 1}


def text(page):
    return page.read_text(encoding="utf-8")


def prose(page):
    return re.sub(r"```.*?```", "", text(page), flags=re.DOTALL)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", text(page), re.DOTALL)


def spans(page):
    return re.findall(r"`([^`]+)`", prose(page))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def shell_lines(page):
    return [line for block in blocks(page, "sh") for line in block.replace("\\\n", "").splitlines()]


def commands_in(lines):
    """The arguments of each line that calls RL Workbench, without comments and redirections."""
    calls = [line[start.end() :].partition(" > ")[0] for line in lines if (start := PROGRAM.match(line))]
    return [shlex.split(call, comments=True) for call in calls]


def parse(words):
    try:
        return build_parser().parse_args([PLACEHOLDERS.get(word, word) for word in words])
    except SystemExit as leaving:
        assert leaving.code == 0, f"workbench {shlex.join(words)}"


def is_only_parsed(words):
    """These open the window, or need another machine, a plug-in, a sandbox or a live run. Other tests do."""
    if not words or words[0] in ("pause", "stop"):
        return True
    if any(word == "hosts" or word.startswith(("--host", "training.host=")) for word in words):
        return True
    if words[0] == "evaluate" and {"--dataset", "RUN@start"} & set(words):
        return True
    return "cluster" in words or "mbpp.jsonl" in words or words[-1].startswith("examples/")


EXAMPLES = [words for page in PAGES for words in commands_in(shell_lines(page)) if not is_only_parsed(words)]


def test_the_reference_is_what_the_code_declares():
    assert text(make_reference.FILE) == make_reference.reference(), "run python -m docs.make_reference"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose(page)):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        assert not anchor or anchor in anchors(linked), f"{target}#{anchor}"


def test_the_readme_lists_every_page_and_every_command_is_described():
    readme = prose(PAGES[0])
    assert [page.name for page in PAGES[1:] if f"({page.relative_to(ROOT).as_posix()})" not in readme] == []
    described = prose(ROOT / "docs" / "command-line.md")
    assert [command for command in COMMANDS if not re.search(rf"`{command}\b", described)] == []


@each_page
def test_every_path_and_python_name_exists(page):
    # The worked example names the files that the reader is about to write.
    known = re.sub(r"\S*\bvpg\b\S*", "", text(page))
    folders = r"(?:workbench|tests|docs|experiments|examples|resources|tools|\.ci)"
    paths = re.findall(rf"(?<![\w/.-]){folders}/[\w./-]*\w", known)
    assert [path for path in paths if not (ROOT / path).exists()] == []
    for name in re.findall(r"(?<![\w/.-])workbench(?:\.\w+)+(?::\w+)?", known):
        # For a module, its file is proof enough. Importing it can take seconds.
        if not (ROOT / f"{name.replace('.', '/')}.py").exists():
            resolve_name(name)
    for module in re.findall(r"python -m ((?:tests|docs|tools)[a-z_.]*[a-z])\b(?!\.)", known):
        path = ROOT / module.replace(".", "/")
        assert path.with_suffix(".py").exists() or (path / "__main__.py").exists(), module


@each_page
def test_every_setting_that_is_named_is_in_the_reference(page):
    keys = re.findall(r"`((?:task|algorithm|training|sweep)\.(?!toml)[\w.]+)", prose(page))
    reference = text(make_reference.FILE)
    assert [key for key in keys if f"`{key.replace('.0.', '.N.')}`" not in reference] == []


@each_page
def test_every_command_has_valid_arguments(page):
    for words in commands_in(shell_lines(page)):
        parse(words)
    for words in commands_in(spans(page)):
        # A sentence may name a command without its arguments.
        parse(words if len(words) > 2 else [*(word for word in words if word != "COMMAND"), "--help"])


def test_every_synopsis_has_valid_arguments():
    synopses = re.findall(r"^\| `([a-z].*?)`", text(ROOT / "docs" / "command-line.md"), re.MULTILINE)
    synopses = [re.sub(r"[][…]|ACTION", "", line).split() for line in synopses if line != "workbench"]
    assert {words[0] for words in synopses} == set(COMMANDS)
    for words in synopses:
        parse(words)


@pytest.fixture
def user_files(tmp_path, monkeypatch):
    """A working folder with the files that the manual's examples name."""
    pair = {"prompt": "Hello?", "chosen": "Hello.", "rejected": "No."}
    turns = [{"from": "human", "value": "Hello?"}, {"from": "gpt", "value": "Hello."}]
    progress = "time/total_timesteps,rollout/ep_rew_mean\n1,{}\n2,30\n"
    files = {
        "pairs.csv": ",".join(pair) + "\n" + ",".join(pair.values()),
        "sharegpt.json": json.dumps([{"conversations": turns}]),
        "responses.jsonl": json.dumps({"response": "18", "answer": "18"}),
        "experiment.toml": '[task]\nkind = "language"\nreward = "numeric"\n[algorithm]\nname = "ppo"',
        "logs/PPO_1/progress.csv": progress.format(10),
        "logs/PPO_2/progress.csv": progress.format(20),
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    shutil.copytree(ROOT / "experiments", tmp_path / "experiments")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("words", EXAMPLES, ids=lambda words: " ".join(words)[:70])
def test_every_example_command_works(words, user_files, workbench, train, store):
    arguments, more = parse(words), []
    match words:
        case ["lesson", name, *_]:
            assert name in [lesson.name for lesson in list_lessons()]
            return
        case ["run", *_]:
            file = read_experiment(locate_experiment(arguments.experiment), changes_of(arguments))
            # A process for each would cost seconds. The language tests train the presets that need a model.
            if file.experiment.task.kind == "control":
                train(file.experiment.document(), {"training.steps": 64})
            return
        case ["resume" | "fork", *_]:
            more = ["--set", "training.steps=128"]
        case ["sweep", "--show", _]:
            workbench("sweep", "taxi-q-learning", "--vary=training.steps=[10]")
        case ["sweep", *_]:
            more = ["--dry-run"]

    if {"RUN", "RUN...", "~/gpu-runs"} & set(words):
        (run,) = train("cartpole-ppo", SHORT_RUN)
        elsewhere = shutil.copytree(run.path, Path("gpu-runs", "copied")).parent
        real = {"RUN": run.id, "RUN...": run.id, "~/gpu-runs": elsewhere}
        words = [real.get(word, word) for word in words]
    status, _, said = workbench(*words, *more)
    assert status == 0, said


@each_page
def test_every_toml_json_and_python_example_is_valid(page, tmp_path):
    for block in blocks(page, "json"):
        json.loads(block)
    for block in blocks(page, "python"):
        compile(block, page.name, "exec")
    for block in blocks(page, "toml"):
        document = tomllib.loads(block)
        if "variants" in document:
            assert Lesson(name="example", **document).experiments()
        elif "sweep" in document:
            (tmp_path / "sweep.toml").write_text(block)
            read_experiment_or_sweep(tmp_path / "sweep.toml")
        elif {"env", "kind"} & document["task"].keys():
            validate(document)
        else:
            # The other fragments are parts of a language experiment.
            task = {"kind": "language", "reward": "keywords"} | document["task"]
            validate({"task": task, "algorithm": {"name": "ppo"} | document.get("algorithm", {})})
