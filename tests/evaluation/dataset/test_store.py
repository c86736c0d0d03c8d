import pytest

from tests.support.made_up_evaluations import save_evaluation
from workbench.system.errors import InputError


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.setenv("WORKBENCH_HOME", str(tmp_path))
    return save_evaluation([[0, 1, 1], [1, 1, 0]], 1)


@pytest.mark.parametrize("name", ["evaluation.json", "rows.jsonl", "answers.jsonl", "summary.json"])
def test_an_evaluation_with_a_file_cut_short_is_refused_rather_than_shown_in_part(saved, name):
    assert len(saved.results().rows) == 3
    (saved.folder / name).write_bytes((saved.folder / name).read_bytes()[:-20])
    with pytest.raises(InputError, match="damaged or unfinished"):
        saved.results()


def test_one_evaluation_cannot_run_twice_at_once(saved):
    header = saved.header()
    running = saved.working(header, [], fresh=False)
    with running, pytest.raises(InputError, match="already running"), saved.working(header, [], fresh=True):
        pass
    assert len(list(saved.answers())) == 6
