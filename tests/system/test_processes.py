"""Starting children, and the framing of their messages."""

import io

import pytest

from workbench.system.framing import HEADER, frame, pop_frame, read_frame
from workbench.system.processes import AttachedChild, start_detached


def test_frames_that_arrive_byte_by_byte_come_out_whole():
    received, found = bytearray(), []
    for byte in frame(b"one") + frame(b"") + frame(b"three"):
        received.append(byte)
        if (content := pop_frame(received)) is not None:
            found.append(content)
    assert (found, received) == ([b"one", b"", b"three"], b"")


@pytest.mark.parametrize("length", [0, 2, HEADER.size + 2])
def test_a_frame_that_is_cut_short_ends_the_stream(length):
    with pytest.raises(EOFError):
        read_frame(io.BytesIO(frame(b"whole")[:length]))


def test_a_frame_over_the_limit_is_not_read():
    assert read_frame(io.BytesIO(frame(b"12345")), limit=5) == b"12345"
    with pytest.raises(EOFError):
        read_frame(stream := io.BytesIO(frame(b"123456")), limit=5)
    assert stream.tell() == HEADER.size


def test_an_attached_child_reports_why_it_failed_whatever_it_has_printed(tmp_path):
    (tmp_path / "noisy.py").write_text("print('importing')\ndef fail(text):\n    raise ValueError(text)\n")
    child = AttachedChild("noisy:fail", "no good", variables={"PYTHONPATH": str(tmp_path)}, quiet=True)
    assert child.process.wait(60) == 1
    assert child.failure().cause == "ValueError: no good"


def test_a_detached_child_writes_to_its_log(tmp_path):
    assert start_detached("builtins:print", tmp_path, tmp_path / "log.txt").wait(60) == 0
    assert (tmp_path / "log.txt").read_text("utf-8").strip() == str(tmp_path)
