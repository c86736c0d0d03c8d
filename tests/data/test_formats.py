"""A file as people really save it gives the same rows as a clean one, or names what is wrong."""

import bz2
import csv
import gzip
import io
import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.data.checks import check_data
from workbench.data.formats import json_text
from workbench.data.layouts.conversion import trl_columns
from workbench.data.loading import load_rows
from workbench.data.reading import Reading
from workbench.data.source import DataSource
from workbench.system.errors import InputError

PAIRS = [
    {"prompt": "Où est le café?", "chosen": "Là-bas; à gauche, près d'ici.", "rejected": 'No "idea".'},
    {"prompt": "What is 2 + 2?", "chosen": "4", "rejected": "5.5"},
    {"prompt": "Write two lines", "chosen": "One\nTwo", "rejected": "Just one"},
]
CHINESE = [
    {"prompt": "今天天气怎么样？", "chosen": "今天是晴天，很暖和。", "rejected": "不知道"},
    {"prompt": "推荐一本书", "chosen": "我推荐《红楼梦》。", "rejected": "没有"},
]


def as_table(rows, separator=",", header=None):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    writer.writerows([header or list(rows[0]), *(map(row.get, rows[0]) for row in rows)])
    return text.getvalue()


def as_lines(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def rows_of(path, kind="preference", **options):
    rows, left_out = load_rows(DataSource(str(path), kind, **options))
    assert not left_out
    return [trl_columns(row) for row in rows]


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


COLUMNS = {name: [row[name] for row in PAIRS] for name in PAIRS[0]}
SAVED = {
    "clean.jsonl": as_lines(PAIRS),
    "blank-lines.jsonl": "\n" + as_lines(PAIRS).replace("\n", "\r\n\r\n"),
    "joined-with-marks.jsonl": "".join("\ufeff" + as_lines([row]) for row in PAIRS),
    "lines-named.json": as_lines(PAIRS),
    "lines-named.txt": as_lines(PAIRS),
    "list-named.jsonl": json.dumps(PAIRS, indent=2),
    "pretty-objects.jsonl": "\n".join(json.dumps(row, indent=2) for row in PAIRS),
    "list.json": json.dumps(PAIRS),
    "fenced.json": f"```json\n{json.dumps(PAIRS, indent=1)}\n```\n",
    "wrapped.json": json.dumps({"version": 2, "data": PAIRS}),
    "wrapped-lines.json": '{"rows": [\n' + ",\n".join(map(json.dumps, PAIRS)) + "\n]}",
    "columns.json": json.dumps(COLUMNS),
    "pandas.json": json.dumps({name: dict(enumerate(column)) for name, column in COLUMNS.items()}),
    "packed.jsonl.gz": gzip.compress(as_lines(PAIRS).encode()),
    "packed.CSV.bz2": bz2.compress(as_table(PAIRS).encode("utf-16")),
    "packed-without-saying.jsonl": gzip.compress(as_lines(PAIRS).encode()),
    "clean.csv": as_table(PAIRS),
    "windows.csv": as_table(PAIRS).replace("\n", "\r\n").encode("utf-8-sig"),
    "latin-1.csv": as_table(PAIRS).encode("latin-1"),
    "semicolons.csv": as_table(PAIRS, ";"),
    "separator-hint.csv": "sep=;\n" + as_table(PAIRS, ";"),
    "header-case.csv": as_table(PAIRS, header=[" PROMPT", "Chosen ", "Rejected Response"]),
    "titled.csv": "Answers, by quality\nExported on,2 May,by me\n,,\n" + as_table(PAIRS) + ",,\n\n",
    "joined.csv": as_table(PAIRS[:1]) + as_table(PAIRS[1:]),
    "tabs.tsv": as_table(PAIRS, "\t"),
    "excel-unicode.txt": as_table(PAIRS, "\t").encode("utf-16"),
    "unmarked-utf-16.jsonl": as_lines(PAIRS).encode("utf-16-be"),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_rows(save, name):
    assert rows_of(save(name, SAVED[name])) == PAIRS


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "gbk", "utf-16", "utf-16-le", "utf-32"])
def test_chinese_is_read_in_its_usual_encodings(save, encoding):
    assert rows_of(save("a.csv", as_table(CHINESE).encode(encoding))) == CHINESE


@pytest.mark.parametrize(
    "text", ["Müller’s Straße – größer", "ação e informação", "¿Qué año es?", "£5 … “no”"]
)
def test_western_text_is_not_mistaken_for_chinese(save, text):
    assert rows_of(save("a.txt", text.encode("cp1252")), "text") == [{"text": text}]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "Привет, как у тебя дела сегодня?"),
        ("shift_jis", "今日はいい天気ですね。散歩に行きましょう。"),
        ("big5", "今天天氣很好，我們一起去公園散步吧。"),
        ("euc_kr", "오늘 날씨가 정말 좋습니다 우리 함께 공원에 산책하러 갑시다"),
        ("cp1250", "Zażółć gęślą jaźń, była późna godzina"),
    ],
)
def test_a_code_page_is_detected_and_can_be_named(save, encoding, text):
    path = save("a.txt", text.encode(encoding))
    assert rows_of(path, "text") == rows_of(path, "text", encoding=encoding) == [{"text": text}]


@pytest.mark.parametrize(
    ("encoding", "prompt", "completion"),
    [
        ("big5", "你好", "謝謝"),
        ("gbk", "你好", "再见"),
        ("shift_jis", "こんにちは", "はい"),
        ("cp932", "手順①を教えて", "髙橋さんに聞いてください"),
        ("cp949", "안녕", "감사합니다"),
        ("cp1251", "Привет", "Да"),
        ("cp1252", "How hot is it?", "20°C"),
        ("cp1252", "Is it naïve?", "No"),
        ("cp1252", "Perché no?", "Non è così"),
    ],
)
def test_a_spreadsheet_of_one_short_row_is_read_in_its_code_page(save, encoding, prompt, completion):
    rows = [{"prompt": prompt, "completion": completion}]
    assert rows_of(save("a.csv", as_table(rows).encode(encoding)), "text") == rows


def test_latin_1_is_noticed_even_at_the_end_of_a_long_file(save):
    lines = [f"line {number} " + "x" * 500 for number in range(3000)] + ["café"]
    assert rows_of(save("a.txt", "\n".join(lines).encode("latin-1")), "text")[-1] == {"text": "café"}


def test_one_damaged_line_does_not_garble_the_rest_of_a_utf8_file(save):
    report = check_data(DataSource(str(save("a.txt", "café\n你好\n".encode() + b"caf\xe9 noir\n")), "text"))
    assert report.usable == 2
    assert [(problem.row, problem.broken) for problem in report.problems] == [(3, True)]


def test_quotes_in_an_unquoted_tsv_are_kept(save):
    path = save("a.tsv", 'prompt\tcompletion\n"Hello" she said\tHi\n"Open\tShut\n')
    assert [row["prompt"] for row in rows_of(path, "text")] == ['"Hello" she said', '"Open']


def test_a_table_without_a_header_keeps_its_first_row(save):
    path = save("a.csv", "What is the time?\nWhere am I?\n")
    assert rows_of(path, "prompt") == [{"prompt": "What is the time?"}, {"prompt": "Where am I?"}]


@pytest.mark.parametrize("table", ["Prompts\nid,prompt\n1,Why\n2,How\n", "Prompts\n\nprompt\nWhy\nHow\n"])
def test_a_title_that_could_be_a_column_name_is_not_taken_for_the_header(save, table):
    assert [row["prompt"] for row in rows_of(save("a.csv", table), "prompt")] == ["Why", "How"]


def test_plain_text_with_commas_stays_whole(save):
    lines = ["well, it was fine", "good, bad and ugly", "[laughs] no, really"]
    assert [row["text"] for row in rows_of(save("a.txt", "\n".join(lines)), "text")] == lines


def workbook(path, **sheets):
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


TABLE = [list(PAIRS[0]), *(list(row.values()) for row in PAIRS)]


def test_a_workbook_is_read_past_its_cover_sheet_and_title_with_numbers_as_shown(tmp_path):
    table = [["My pairs"], [], TABLE[0], TABLE[1], [], ["What is 2 + 2?", 4, 5.5], TABLE[3]]
    path = workbook(tmp_path / "a.xlsx", About=[["Made in May"]], Pairs=table)
    assert rows_of(path) == PAIRS
    assert [row.number for row in load_rows(DataSource(str(path), "preference"))[0]] == [4, 6, 7]


def test_two_sheets_of_data_are_ambiguous_until_one_is_named(tmp_path):
    path = workbook(tmp_path / "a.xlsx", Train=TABLE, Test=TABLE[:2])
    with pytest.raises(InputError, match=r"'Train' and 'Test'.*a\.xlsx#Train"):
        rows_of(path)
    assert rows_of(f"{path}#Test") == PAIRS[:1]


def test_parquet_and_saved_datasets_are_read(tmp_path):
    import datasets

    train = datasets.Dataset.from_list(PAIRS)
    train.to_parquet(tmp_path / "a.parquet")
    datasets.DatasetDict(train=train, test=train.select([1])).save_to_disk(tmp_path / "saved")
    assert rows_of(tmp_path / "a.parquet") == PAIRS
    assert rows_of(tmp_path / "saved") == [*PAIRS, PAIRS[1] | {"split": "test"}]
    assert rows_of(f"{tmp_path / 'saved'}#test") == PAIRS[1:2]


def test_a_hub_dataset_is_read_by_config_and_split(save, tmp_path, monkeypatch):
    import datasets

    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    card = "---\nconfigs:\n- config_name: main\n  data_files:\n"
    card += "  - split: train\n    path: a.jsonl\n  - split: test\n    path: b.jsonl\n---\n"
    save("clone/a.jsonl", as_lines(PAIRS))
    save("clone/b.jsonl", as_lines(CHINESE))
    folder = save("clone/README.md", card).parent
    assert (
        rows_of(folder) == rows_of(f"{folder}#main") == PAIRS + [row | {"split": "test"} for row in CHINESE]
    )
    assert rows_of(f"{folder}#main/test") == CHINESE
    with pytest.raises(InputError, match=r"no split 'tset'. Did you mean 'test'"):
        rows_of(f"{folder}#tset")


def test_a_folder_gives_its_files_in_turn_and_a_duplicate_names_the_other_file(save):
    save("set/README.txt", "About this set")
    save("set/a.txt", "one\ntwo\n")
    report = check_data(DataSource(str(save("set/b.txt", "three\ntwo\n").parent), "text"))
    assert report.usable == 3
    assert [str(problem) for problem in report.problems] == [
        "b.txt, row 2: it is a duplicate of row 2 of a.txt"
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl.gz", gzip.compress(as_lines(PAIRS).encode())[:-20], "damaged or cut short"),
        ("a.json", json.dumps(PAIRS, indent=1)[:-30], "row 3, on line 1[45], is not valid JSON"),
        ("a.json", json.dumps({"old": PAIRS, "new": PAIRS}), "both 'old' and 'new'"),
        ("a.parquet", b"PAR1 and no more", "damaged or cut short"),
        ("a.xlsx", b"PK\x03\x04 and no more", "damaged or cut short"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "Save it as a plain .xlsx"),
        ("a.png", random.Random(0).randbytes(20_000), "not text"),
        ("a.csv", "prompt,chosen,Chosen\na,b,c\n", "two columns are named 'Chosen'"),
        ("a.csv", 'prompt,chosen,rejected\na,"b,c\nd,e,f\n', "row 2: a quotation mark on lines 2 to 3"),
        ("a.csv", "prompt,chosen,rejected\nHi, you,b,c\n", "row 2: it has 4 cells but the header has 3"),
        ("a.jsonl", as_lines(PAIRS) + '{"prompt": "\\ud83d"}\n', "row 4: it holds half of a character"),
        ("a.jsonl", "", "has no rows"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_an_unreadable_file_is_refused_with_its_cause(save, name, content, message):
    with pytest.raises(InputError, match=message):
        rows_of(save(name, content))


@pytest.mark.parametrize(
    ("name", "message"),
    [("data/pairs.csv", "no file or folder"), ("pairs", "not a starter set"), ("", "Choose")],
)
def test_a_missing_source_is_refused_without_asking_the_hub(name, message):
    with pytest.raises(InputError, match=message):
        rows_of(name)


CELL = st.text(
    st.characters(exclude_categories=["Cs", "Cc"], include_characters="\n\t"), min_size=1, max_size=20
)
ROWS = st.lists(
    st.fixed_dictionaries({"prompt": CELL.map("p{}".format), "completion": CELL}), min_size=1, max_size=5
)


def fields_of(path):
    return [record.fields for record in Reading(DataSource(str(path), "text")).records()]


@given(ROWS, st.sampled_from(",;\t"), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_any_table_that_csv_writes_is_read_back(tmp_path_factory, rows, separator, encoding):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(as_table(rows, separator).encode(encoding))
    assert fields_of(path) == rows


@given(ROWS, st.integers(1, 40), st.sampled_from([None, 2]), st.booleans())
def test_a_json_list_is_read_back_wherever_its_chunks_end(tmp_path_factory, rows, chunk, indent, escaped):
    path = tmp_path_factory.getbasetemp() / "any.json"
    path.write_text(json.dumps(rows, indent=indent, ensure_ascii=escaped), encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_text, "_CHUNK", chunk)
        assert fields_of(path) == rows
