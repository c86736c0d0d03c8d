import base64
import csv
import html
import json
import re
import shlex
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from PIL import Image
from scipy import stats
from tensorboard.backend.event_processing.event_multiplexer import EventMultiplexer

from tests.support.made_up_runs import make_runs
from workbench.analysis.accuracy import accuracy_metrics
from workbench.analysis.exports.fonts import fonts_for
from workbench.cli import main
from workbench.experiment.files.toml_files import read_experiment
from workbench.runs.record import Labels

HOSTILE = "=1+1 <script>x</script> $\\frac{$ _a ../中文\x07"
NOTE = '</pre><img src="x" onerror="y"> {{ 7 * 7 }}'


@pytest.fixture
def runs(store):
    first = make_runs(store, {"name": "Plain"}, range(5))
    second = make_runs(store, {"name": HOSTILE, "algorithm.gamma": 0.5}, range(10, 15))
    second[0].write_labels(Labels(tags=["<b>"], note=NOTE))
    return first + second


@pytest.fixture
def compare(store, runs, capsys):
    def compare(*words, status=0):
        assert (
            main(["compare", *(run.id for run in runs), "--runs-dir", str(store.folder), *map(str, words)])
            == status
        )
        return capsys.readouterr()

    return compare


def test_the_json_has_each_groups_iqm_and_their_difference(compare, runs):
    result = json.loads(compare("--metric", "eval/return", "--json").out)
    assert list(result) == ["groups", "differences"]
    plain = result["groups"][0]
    assert list(plain) == ["label", "runs", "iqm", "interval"]
    assert plain["runs"] == [run.id for run in runs[:5]]
    assert (
        100
        <= plain["interval"][0]
        < plain["iqm"]
        == stats.trim_mean(range(100, 105), 0.25)
        < plain["interval"][1]
    )
    (found,) = result["differences"]
    assert (found["difference"], found["probability_of_improvement"], found["different"]) == (-10, 0, True)


def test_the_table_has_steps_to_a_threshold_and_no_control_character(compare, monkeypatch):
    monkeypatch.setenv("COLUMNS", "160")
    text = compare("--metric", "reward/mean", "--threshold", 30).out
    assert re.search(r"Plain +32 .* 30 +3 s +0-4", text) and "\x07" not in text


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["--metric", "eval/retrun"], "Did you mean 'eval/return'"),
        (["--against", "kl"], "None of these runs logged 'kl'"),
        (["--export", "figure.docx"], "End its name with one of .html"),
    ],
)
def test_what_cannot_be_done_is_refused_with_advice(compare, words, advice):
    assert advice in compare(*words, status=2).err


def test_a_place_that_cannot_be_written_is_refused(compare, runs):
    assert "cannot be written" in compare("--export", runs[0].metrics_file / "x.csv", status=2).err


def test_csv_holds_every_point_and_no_formula(compare, runs, tmp_path):
    compare("--export", path := tmp_path / "曲线 1.csv")
    rows = list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))
    assert len(rows) == 10 * 3 * 3 and rows[-1]["group"].startswith("'=1+1 <script>")
    own = [row for row in rows if (row["run"], row["name"]) == (runs[1].id, "entropy")]
    assert [(row["seed"], row["step"], row["seconds"], float(row["value"])) for row in own] == [
        ("1", str(step), str(step / 10), 1 / step) for step in (10, 20, 30)
    ]


def test_tensorboard_reads_the_events_which_stay_in_their_folder(compare, runs, tmp_path):
    compare("--tensorboard", folder := tmp_path / "events")
    reader = EventMultiplexer().AddRunsFromDirectory(str(folder)).Reload()
    assert len(reader.Runs()) == 10
    points = reader.Scalars(f"Plain/seed 2 {runs[2].id}", "reward/mean")
    assert [(point.step, point.value) for point in points] == [(10, 12), (20, 22), (30, 32)]
    assert points[2].wall_time - points[0].wall_time == pytest.approx(2)


def test_figures_are_of_print_quality_and_keep_a_name_as_text(compare, tmp_path):
    png, svg, pdf = paths = [tmp_path / f"figure.{kind}" for kind in ("png", "svg", "pdf")]
    compare("--plot", "entropy", "--log", "entropy", *(f"--export={path}" for path in paths))
    with Image.open(png) as picture:
        assert (picture.width, round(picture.info["dpi"][0])) == (1020, 300)
    texts = [each.text for each in ElementTree.parse(svg).iter("{http://www.w3.org/2000/svg}text")]
    assert HOSTILE[:-1] in " ".join(texts) and "0.05" in texts
    assert pdf.read_bytes().startswith(b"%PDF") and b"/Type3" not in pdf.read_bytes()


def test_a_letter_that_no_font_has_is_reported():
    with pytest.warns(UserWarning, match="No installed font has \U00013000"):
        if len(fonts_for("\U00013000")) > 2:
            pytest.skip("this machine has a font of hieroglyphs")


def test_the_report_stands_alone_keeps_notes_as_text_and_can_be_repeated(
    compare, runs, store, tmp_path, capsys
):
    choices = ("--centre", "median", "--against", "entropy", "--plot", "reward/mean", "--threshold=-1e-3")
    table = compare(*choices, "--export", path := tmp_path / "report.html").out
    page, tags, texts = path.read_text(encoding="utf-8"), [], []
    parser = HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda *tag: tags.append(tag), texts.append
    parser.feed(page)
    assert NOTE in texts and "script" not in dict(tags)
    sources = [value for _, attributes in tags for name, value in attributes if name in ("src", "href")]
    assert len(sources) == 2
    for source in sources:
        ElementTree.fromstring(base64.b64decode(source.removeprefix("data:image/svg+xml;base64,")))
    assert str(tmp_path) not in page
    command, *files = map(html.unescape, re.findall(r"<pre[^>]*>(.*?)</pre>", page, re.DOTALL))
    assert main(["--runs-dir", str(store.folder), *shlex.split(command)[1:]]) == 0
    assert capsys.readouterr().out == table
    (again := tmp_path / "again.toml").write_text(files[1], encoding="utf-8")
    file = read_experiment(again)
    assert file.seeds == (10, 11, 12, 13, 14)
    assert file.experiment.model_copy(update={"seed": 10}) == runs[5].experiment()


def test_a_setting_that_is_newer_than_a_run_is_no_difference(store, workbench):
    (old,), (new,) = make_runs(store), make_runs(store, {"algorithm.gamma": 0.9})
    settings = old.experiment_file.read_text()
    assert "stop_on_fault = false\n" in settings
    old.experiment_file.write_text(settings.replace("stop_on_fault = false\n", ""))
    heading = workbench("compare", old.id, new.id)[1].splitlines()[0]
    assert "Discount" in heading and "severe fault" not in heading


def test_the_bands_are_listed_with_every_point_on_all_the_seeds(store, workbench, tmp_path):
    rewards = [{20: -500, 60: -500}, {30: -400, 70: -400}, {10: -100, 90: -100}]
    runs = [
        make_runs(
            store,
            {"name": "A"},
            [seed],
            {s: {"reward/mean": r} for s, r in own.items()} | {100: {"entropy": 1}},
        )[0]
        for seed, own in enumerate(rewards)
    ]
    workbench("compare", *(run.id for run in runs), "--plot=reward/mean", f"--bands={tmp_path / 'b.csv'}")
    heading, *rows = csv.reader((tmp_path / "b.csv").read_text(encoding="utf-8").splitlines())
    assert heading == ["group", "name", "step", "centre", "low", "high", "runs"]
    assert [(*row[:3], *(round(float(cell)) for cell in row[3:])) for row in rows] == [
        ("A", "reward/mean", str(step), -333, -500, -100, 3) for step in (30, 60, 70, 90)
    ]


def test_no_export_writes_over_an_input_however_it_is_named(store, workbench, tmp_path):
    (logs := tmp_path / "logs").mkdir()
    log, progress, dataset = tmp_path / "log.csv", logs / "progress.csv", tmp_path / "rows.csv"
    texts = {log: "step,reward\n1,2\n2,3\n", progress: "step,reward\n1,5\n2,7\n", dataset: "text\nHi\n"}
    for path, text in texts.items():
        path.write_text(text)
    for source in (log, logs):
        workbench("import", str(source))
    (run,) = make_runs(
        store, {"task.kind": "language", "algorithm.name": "sft", "task.dataset": str(dataset)}
    )
    texts[run.metrics_file] = run.metrics_file.read_text()
    (link := tmp_path / "link.csv").hardlink_to(log)
    for path in (*texts, link, logs / ".." / "log.csv"):
        for option in ("--export", "--bands"):
            status, _, said = workbench(
                "compare", run.id, f"--export={tmp_path / 'new.csv'}", f"{option}={path}"
            )
            assert status == 2 and "is an input of run" in said
    assert {path: path.read_text() for path in texts} == texts and not (tmp_path / "new.csv").exists()
    for _ in range(2):
        assert workbench("compare", run.id, f"--export={run.path / 'curves.csv'}")[0] == 0


def test_an_accuracy_is_compared_with_its_count_interval_and_baseline(store, workbench):
    points = {30: accuracy_metrics("eval/accuracy", 1.0, 6) | {"eval/length_baseline": 0.5}}
    (run,) = make_runs(store, {"task.kind": "language", "algorithm.name": "dpo"}, points=points)
    assert "95% interval 0.61 to 1.00, n = 6; by length alone 0.50" in workbench("compare", run.id)[1]
    (figures,) = json.loads(workbench("compare", run.id, "--json")[1])["groups"][0]["accuracies"]
    assert (figures["count"], figures["length_baseline"]) == (6, 0.5)
