import json
import subprocess
import sys
from pathlib import Path

import pytest

from workbench.cli import main

TABLE = "Ask;Chosen;Rejected\n你好吗？;很好;不好\nSame;a;a\nShort;only\n"


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "pairs.csv"
    path.write_bytes(TABLE.encode("gb18030"))
    return str(path)


def test_check_counts_every_row_and_lists_the_problems(table, capsys):
    assert main(["data", "check", table, "--as", "preference", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["rows"], report["usable"]) == (3, 1)
    assert [problem["row"] for problem in report["problems"]] == [3, 4]
    assert "'Rejected' is missing" in report["problems"][1]["cause"]


def test_convert_prints_only_rows_and_tells_the_rest_on_stderr(table, capsys):
    assert main(["data", "convert", table, "--as", "preference", "--column", "prompt=Ask"]) == 0
    out, err = capsys.readouterr()
    assert out == '{"prompt": "你好吗？", "chosen": "很好", "rejected": "不好"}\n'
    assert "row 3: the chosen and rejected answers are identical" in err
    assert "1 of 3 rows are usable" in err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--as", "code"], "needs a column for 'prompt' and 'tests'"),
        (["--as", "preference", "--column", "promt=Ask"], "--column: preference data has no role 'promt'"),
        (
            ["--as", "preference", "--encoding", "klingon"],
            "--encoding: pairs.csv: 'klingon' is not an encoding",
        ),
    ],
)
def test_refused_input_has_status_2_and_one_message(table, capsys, options, message):
    assert main(["data", "check", table, *options]) == 2
    out, err = capsys.readouterr()
    assert not out
    assert message in err
    assert err.count("\n") == 1


def test_checking_imports_neither_torch_nor_qt_nor_datasets(table):
    program = "import sys; from workbench.cli import main; main(sys.argv[1:]); "
    program += "sys.exit(bool({'torch', 'PySide6', 'datasets'} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", program, "data", "check", table, "--as", "preference"], check=True)


def test_render_prints_each_rows_text_and_its_trained_pieces(tiny_gpt2, capsys):
    weights = str(Path(__file__).parents[1] / "data" / "cases" / "turn-weights.jsonl")
    command = ["data", "render", weights, "--as", "text", "--model", str(tiny_gpt2)]
    assert main(command) == 0
    shown = json.loads(capsys.readouterr().out)
    assert "It is ninety." in shown["text"] and shown["trained"] == [" It is seven.<|end|>"]
    assert main([*command, "--max-length", "16"]) == 0
    out, err = capsys.readouterr()
    assert "<|end|>" not in json.loads(out)["text"] and "Rows cut to 16 tokens: 1." in err


def test_check_names_the_columns_that_go_unused(table, capsys):
    assert main(["data", "check", table, "--as", "preference", "--json"]) == 0
    assert "'Ask' (1)" in json.loads(capsys.readouterr().out)["warnings"][-1]
