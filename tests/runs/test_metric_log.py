import json
import math

from hypothesis import given
from hypothesis import strategies as st

from workbench.runs.metric_log import MetricReader, MetricWriter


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
    assert MetricReader(path).read()["a"].steps.tolist() == [3]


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
