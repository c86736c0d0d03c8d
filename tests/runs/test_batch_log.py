import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from tests.support.mutations import mutants
from workbench.runs.behaviour.batch_log import BatchWriter, nearest, read_nearest
from workbench.runs.behaviour.batches import Batch, Pick, Program, Span, Text
from workbench.runs.files.lines import forget_after, whole_lines


def batch(step, values=(0.5, -1.5)):
    spans = [Span("demonstration", ["2 +"]), Span("trained", [" 2", "好"], {"kl": list(values)})]
    text = Text(spans, figures={"kl": 1.0})
    program = Program("x = 1", [1], [])
    return Batch(step, "reward", [1.0], [Pick("best", 1.0, 3, "Sum", [text], {"a": 1.0}, program=program)])


@pytest.fixture
def file(tmp_path):
    return tmp_path / "batches.jsonl"


def record(file, steps, limit=10**6):
    writer, sizes = BatchWriter(file, limit), []
    for step in filter(writer.wants, steps):
        writer.append(batch(step))
        sizes.append(file.stat().st_size if file.exists() else 0)
    return sizes


def test_a_batch_comes_back_whole_and_single_precision_loses_no_bit(file):
    record(file, [1])
    assert read_nearest(file, None).batch == batch(1)
    values = np.random.default_rng(0).normal(size=2).astype(np.float32)
    BatchWriter(file, 10**6).append(batch(2, values))
    assert np.array_equal(np.float32(read_nearest(file, 2).batch.picks[0].texts[0].values("kl")), values)


def test_a_value_that_is_not_finite_is_kept_as_missing(file):
    BatchWriter(file, 10**6).append(batch(1, (math.nan, np.float32("inf"))))
    assert read_nearest(file, 1).batch.picks[0].texts[0].values("kl") == [None, None]


def test_an_access_token_in_a_tools_output_is_not_recorded(file):
    output = Text([Span("tool", ["401 for https://host/find?token=" + "q" * 20])])
    BatchWriter(file, 10**6).append(Batch(1, "reward", [0.0], [Pick("best", 0.0, 1, "Find", [output])]))
    (span,) = read_nearest(file, 1).batch.picks[0].texts[0].spans
    assert span.pieces == ["401 for https://host/find?token=[token hidden]"]


def test_the_file_never_passes_its_limit_and_covers_the_whole_run_evenly(file):
    sizes = record(file, range(1, 3001), limit=20_000) + record(file, range(3001, 5001), limit=20_000)
    assert 15_000 < max(sizes) <= 20_000
    steps = read_nearest(file, None).steps
    assert (steps[0], len(steps) > 15) == (1, True)
    assert max(later - earlier for earlier, later in pairwise([*steps, 5000])) <= 2 * 5000 / len(steps)


def test_a_limit_too_small_for_one_batch_records_nothing(file):
    record(file, [1, 2], limit=100)
    assert read_nearest(file, None).batch is None


@pytest.mark.parametrize(("step", "place"), [(-5, 0), (14, 0), (15, 0), (15.1, 1), (20, 1), (1e9, 2)])
def test_the_nearest_step_is_found(step, place):
    assert nearest([10, 20, 40], step) == place


def test_a_damaged_update_gives_way_to_its_neighbour(file):
    record(file, [1, 2, 4])
    lines = file.read_bytes().splitlines(keepends=True)
    file.write_bytes(lines[0] + lines[1].replace(b"[0.5,", b"[") + lines[2] + lines[2][:40])
    found = read_nearest(file, 2)
    assert (found.steps, found.batch.step) == ([1, 4], 1)


def test_resuming_from_a_checkpoint_drops_later_and_half_written_lines(file):
    record(file, [1, 2, 3])
    file.write_bytes(file.read_bytes() + b'{"step":4,"ra')
    forget_after(file, 2, 10**6)
    BatchWriter(file, 10**6).append(replace(batch(3), scores=[7.0]))
    assert len(file.read_bytes().splitlines()) == 3
    assert read_nearest(file, 3).batch.scores == [7.0]


def test_a_line_past_the_limit_is_skipped_without_hiding_the_next(file):
    file.write_bytes(b"x" * 1000 + b"\nshort\n")
    assert list(whole_lines(file, 100)) == [(1001, b"short\n")]


def test_no_damage_makes_the_reader_raise_or_return_a_ragged_batch(file):
    record(file, [1, 2, 3])
    opened = 0
    for content in mutants(file.read_bytes(), 1500):
        file.write_bytes(content)
        found = read_nearest(file, 2)
        assert list(found.steps) == sorted(set(found.steps))
        for pick in found.batch.picks if found.batch else ():
            opened += 1
            spans = [span for text in pick.texts for span in text.spans]
            assert all(len(each) == len(span.pieces) for span in spans for each in span.values.values())
    assert opened > 1000
