"""`compare` over several tasks and in a narrow terminal, and `list`."""

import csv
import json
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from tests.support.made_up_runs import make_runs
from tests.support.made_up_scores import benchmark, scoring
from workbench.analysis.exports.terminal import cells_wide
from workbench.runs.record import Labels

SCORES = {
    ("ppo", "CartPole-v1"): [480, 490, 500],
    ("dqn", "CartPole-v1"): [100, 110, 120],
    ("ppo", "Acrobot-v1"): [-300, -200, -100],
    ("dqn", "Acrobot-v1"): [-290, -190, -90],
    ("ppo", "Pendulum-v1"): [-150],
}
HOSTILE = "=a|b <i>c</i> *d* \\input{e} 5% & $f_1^2 #~\n[g](h)"


@pytest.fixture
def compare(store, workbench):
    ids = [run.id for run in benchmark(store, SCORES)]
    return lambda *words: workbench("compare", *ids, *words)


def markdown_rows(text):
    page = ElementTree.fromstring(f"<p>{MarkdownIt().enable('table').render(text)}</p>")
    return [["".join(cell.itertext()) for cell in row] for row in page.iter("tr")]


def test_the_table_has_a_row_for_each_algorithm_and_a_column_for_each_task(compare, tmp_path):
    texts = {}
    for kind in ("csv", "md", "tex"):
        compare("--table", path := tmp_path / f"results.{kind}")
        texts[kind] = path.read_text(encoding="utf-8")
    ppo, dqn = csv.DictReader(texts["csv"].splitlines())
    assert [ppo[f"CartPole-v1{part}"] for part in ("", " low", " high", " runs")] == [
        "490.0",
        "480.0",
        "500.0",
        "3",
    ]
    assert (dqn["algorithm"], dqn["Acrobot-v1"], dqn["Pendulum-v1"]) == ("DQN", "-190.0", "")
    assert [row[:4] for row in markdown_rows(texts["md"])] == [
        ["Algorithm", "CartPole-v1", "Acrobot-v1", "Pendulum-v1"],
        ["PPO", "490.0† [480.0, 500.0]", "-200.0 [-300.0, -100.0]", "-150.0"],
        ["DQN", "110.0 [100.0, 120.0]", "-190.0 [-290.0, -90.0]", "–"],
    ]
    assert r"PPO & $\mathbf{490.0}^\dagger$ {\scriptsize $[480.0, 500.0]$} & $-200.0$" in texts["tex"]
    assert "1 is solved (475)" in texts["tex"] and "leave out Pendulum-v1" in texts["md"]


def test_a_name_stays_text_in_every_table(store, workbench, tmp_path):
    ids = [run.id for name in (HOSTILE, "Plain") for run in scoring(store, [1], name=name)]
    for kind in ("csv", "md", "tex"):
        workbench("compare", *ids, "--table", tmp_path / f"t.{kind}")
    name = HOSTILE.replace("\n", " ")
    assert list(csv.reader((tmp_path / "t.csv").read_text().splitlines()))[1][0] == f"'{name}"
    assert markdown_rows((tmp_path / "t.md").read_text(encoding="utf-8"))[1] == [name, "1.00"]
    assert (
        r"=a\textbar{}b \textless{}i\textgreater{}c\textless{}/i\textgreater{} {*}d{*} "
        r"\textbackslash{}input\{e\} "
        r"5\% \& \$f\_1\textasciicircum{}2 \#\textasciitilde{} {[}g{]}(h) & $1.00$ \\"
    ) in (tmp_path / "t.tex").read_text(encoding="utf-8")


def test_figures_have_a_plot_for_each_task_and_a_columns_width(compare, tmp_path):
    options = {name: tmp_path / f"{name}.svg" for name in ("export", "aggregates", "profiles")}
    assert compare("--width=column", *(f"--{name}={path}" for name, path in options.items()))[0] == 0
    for path, words in zip(options.values(), ("Pendulum-v1", "Optimality gap", "DQN"), strict=True):
        figure = ElementTree.parse(path).getroot()
        assert figure.get("width") == f"{3.4 * 72:g}pt" and words in figure.itertext()


def test_the_json_has_aggregates_and_how_each_task_is_normalised(compare):
    result = json.loads(compare("--json")[1])
    assert [(each["algorithm"], each["task"]) for each in result["groups"][:2]] == [
        ("PPO", "CartPole-v1"),
        ("DQN", "CartPole-v1"),
    ]
    assert [each["one"] for each in result["scales"]] == [475, -100] and len(result["aggregates"]) == 8


def test_what_cannot_be_written_is_refused_before_anything_is(store, workbench, tmp_path):
    (run,) = make_runs(store)
    for words, advice in (
        (["--table", tmp_path / "t.xlsx"], ".csv, .md, .tex"),
        (["--profiles", tmp_path / "p.pdf"], "two tasks"),
        (["--table", tmp_path / "t.csv", "--bands", tmp_path / "t.csv"], "the same file"),
        (["--table", run.experiment_file], "is an input of run"),
    ):
        status, _, said = workbench("compare", run.id, *words)
        assert status == 2 and advice in said
    assert not list(tmp_path.glob("[tp].*"))


@pytest.mark.parametrize("width", [50, 80])
def test_the_text_fits_the_terminal(store, workbench, compare, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    changes = ({"name": "长名字" * 20}, {"algorithm.name": "dqn"})
    one_task = workbench("compare", *(make_runs(store, each)[0].id for each in changes), "--threshold=100")[1]
    for text in (one_task, several := compare()[1]):
        assert max(map(cells_wide, text.splitlines())) <= width
    assert "They also differ in" in one_task and "-190.0 [-290.0, -90.0]" in several


def test_list_has_a_line_for_each_run_and_finds_them_by_words(store, workbench, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    assert workbench("list")[:2] == (0, "") and json.loads(workbench("list", "--json")[1]) == []
    old = make_runs(store, {"algorithm.gamma": 0.9}, seeds=[0, 1])
    (new,) = make_runs(store, {"algorithm.gamma": 0.5}, status="stopped")
    (odd,) = make_runs(store, {"name": "\x1b[2J长名字\n" * 20})
    old[1].write_labels(Labels(tags=["Baseline"]))
    _, *lines = workbench("list")[1].splitlines()
    assert [line.split()[0] for line in lines] == [run.id for run in (odd, new, *old)]
    assert max(map(cells_wide, lines)) <= 80 and "\x1b" not in lines[0]
    assert "(discount 0.5)" in lines[1] and lines[1].split()[-3:] == ["0", "stopped", "100"]
    assert workbench("list", "cartpole", "baseline", "--ids")[1].split() == [old[1].id]
    assert [each["id"] for each in json.loads(workbench("list", "--status=stopped", "--json")[1])] == [new.id]
