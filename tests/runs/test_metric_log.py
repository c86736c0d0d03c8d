import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.mutations import mutants
from workbench.analysis.curves.shapes import Shape, Style
from workbench.runs.metrics import log as metric_log
from workbench.runs.metrics.log import MetricReader, MetricWriter
from workbench.system.errors import InputError


def write(path, *points):
    writer = MetricWriter(path)
    for step, metrics in points:
        writer.append(step, 0.0, metrics)
    writer.close()


def test_a_value_that_is_not_finite_is_strict_json_and_reads_as_nan(tmp_path):
    write(path := tmp_path / "log", (1, {"loss": math.inf, "reward": 2.5}))
    assert json.loads(path.read_text())["metrics"] == {"loss": None, "reward": 2.5}
    assert math.isnan(MetricReader(path).read()["loss"].values[0])


def test_a_half_written_line_waits_for_its_end(tmp_path):
    (path := tmp_path / "log").write_text('{"step":1,"seconds":0,"metrics":{"a":1}}\n{"step":2,"seco')
    reader = MetricReader(path)
    assert reader.read()["a"].steps.tolist() == [1]
    with path.open("a") as file:
        file.write('nds":0,"metrics":{"a":5}}\n')
    assert reader.read()["a"].values.tolist() == [1, 5]
    assert reader.read() == {}


def test_a_damaged_line_hides_no_other(tmp_path):
    (path := tmp_path / "log").write_bytes(b'\x00\xff\n[]\n{"step":1}\n')
    write(path, (3, {"a": 1.0}))
    assert (reader := MetricReader(path)).read()["a"].steps.tolist() == [3]
    assert reader.damaged == 3


def test_a_log_from_a_script_may_have_a_byte_order_mark_blank_lines_and_nan(tmp_path):
    line = json.dumps({"step": 1, "seconds": 0, "metrics": {"a": math.nan, "b": 2, "c": -math.inf}})
    (path := tmp_path / "log").write_bytes(f"\ufeff{line}\r\n\r\n".encode())
    curves = (reader := MetricReader(path)).read()
    np.testing.assert_equal([curves[name].values[0] for name in "abc"], [np.nan, 2, np.nan])
    assert reader.damaged == 0


def test_points_past_a_return_to_an_earlier_step_are_superseded(tmp_path):
    write(path := tmp_path / "log", *[(step, {"a": 0.0}) for step in (1, 2, 3, 4)])
    reader = MetricReader(path)
    before = reader.read()["a"]
    write(path, (3, {"a": 9.0}))
    after = reader.read()["a"]
    assert (after.steps.tolist(), after.values.tolist()) == ([1, 2, 3], [0, 0, 9])
    assert before.values.tolist() == [0, 0, 0, 0]


@given(st.lists(st.lists(st.integers(0, 20), min_size=1, max_size=8), min_size=1, max_size=5))
def test_steps_only_rise_however_the_log_is_read(tmp_path_factory, batches):
    path = tmp_path_factory.mktemp("log") / "log"
    reader, expected, count = MetricReader(path), [], 0
    for batch in batches:
        for step in batch:
            count += 1
            write(path, (step, {"a": float(count)}))
            expected = [point for point in expected if point[0] < step] + [(step, count)]
        curve = reader.read()["a"]
        assert list(zip(curve.steps, curve.values, strict=True)) == expected


def test_a_line_that_a_crash_cut_short_does_not_swallow_the_next(tmp_path):
    (path := tmp_path / "log").write_text('{"step":1,"seconds":0,"metr')
    write(path, (2, {"a": 1.0}))
    assert MetricReader(path).read()["a"].steps.tolist() == [2]


def test_a_rewind_withdraws_the_later_points_of_every_metric(tmp_path):
    write(path := tmp_path / "log", (1, {"a": 1.0}), (5, {"a": 2.0, "b": 2.0}))
    (reader := MetricReader(path)).read()
    (writer := MetricWriter(path)).append(3, 0.0, {}, rewind=True)
    writer.close()
    reader.read()
    assert {name: curve.steps.tolist() for name, curve in reader.curves.items()} == {"a": [1]}


def test_a_log_that_is_replaced_or_filled_in_late_is_read_again(tmp_path):
    write(path := tmp_path / "log", *[(step, {"a": 1.0}) for step in range(200)])
    whole, reader = path.read_bytes(), MetricReader(path)
    path.write_bytes(whole[:2000] + bytes(1000) + whole[3000:])
    assert len(reader.read()["a"].steps) < 190
    path.write_bytes(whole)
    assert len(reader.read()["a"].steps) == 200
    path.write_bytes(b'{"step":7,"seconds":0,"metrics":{"b":1}}')
    reader.read()
    assert list(reader.curves) == ["b"]


def test_a_long_log_is_parsed_once_unless_it_or_its_cache_changes(tmp_path, monkeypatch):
    monkeypatch.setenv("WORKBENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(metric_log, "_FEWEST_BYTES_TO_CACHE", 100)
    parsed, take = [], MetricReader._take
    monkeypatch.setattr(MetricReader, "_take", lambda self, lines: (parsed.extend(lines), take(self, lines)))

    def reopen():
        parsed.clear()
        return MetricReader(path).read()["a"].values.sum(), len(parsed)

    write(path := tmp_path / "log", *[(step, {"a": 1.0}) for step in range(100)])
    assert reopen() == (100, 100)
    write(path, (100, {"a": 1.0}))
    assert reopen() == (101, 1)
    path.write_bytes(
        path.read_bytes().replace(b'50,"seconds":0.0,"metrics":{"a":1', b'50,"seconds":0.0,"metrics":{"a":9')
    )
    assert reopen() == (109, 101)
    (cache,) = (tmp_path / "cache" / "curves").iterdir()
    cache.write_bytes(cache.read_bytes()[:-5])
    assert reopen() == (109, 101)


@pytest.mark.parametrize(
    ("content", "limit"),
    [
        (b"?\n" * 200_000, "damaged lines"),
        (b"".join(b'{"step":1,"seconds":0,"metrics":{"%d":1}}\n' % name for name in range(5001)), "metrics"),
    ],
    ids=["damaged", "metrics"],
)
def test_a_log_past_a_limit_is_refused(tmp_path, content, limit):
    (path := tmp_path / "log").write_bytes(content)
    with pytest.raises(InputError, match=limit):
        MetricReader(path).read()


def test_an_endless_line_is_skipped(tmp_path):
    (path := tmp_path / "log").write_bytes(b"[" * 5 * metric_log.LONGEST_LINE)
    write(path, (3, {"a": 1.0}))
    assert MetricReader(path).read()["a"].steps.tolist() == [3]


@pytest.mark.filterwarnings("error")
def test_a_damaged_log_reads_the_same_whole_and_in_two_parts_and_can_be_drawn(tmp_path):
    points = [
        {"step": step, "seconds": step / 2, "metrics": {"a": step, "b": 1e308 * (-1) ** step}}
        for step in range(6)
    ]
    sound = "\n".join(map(json.dumps, [*points, points[3] | {"rewind": True}, ""])).encode()
    for number, content in enumerate(mutants(sound, 400)):
        (path := tmp_path / "log").write_bytes(content[: content.rfind(b"\n", 0, number) + 1])
        (parts := MetricReader(path)).read()
        path.write_bytes(content)
        parts.read()
        whole = MetricReader(path).read()
        assert whole.keys() == parts.curves.keys(), content
        for name, curve in whole.items():
            assert (np.diff(curve.steps) > 0).all() and not np.isinf(curve.values).any(), content
            np.testing.assert_equal(parts.curves[name].values, curve.values)
        if whole:
            (shape := Shape(Style("a", smoothing=0.9))).follow(list(whole.values()))
            assert not np.isinf(shape.outline(*shape.extent(), 50).line).any(), content
