import json

import pytest


@pytest.fixture
def score_file(tmp_path, workbench):
    """`score_file(rows, reward, *options)` gives the exit status, the lines and what was said."""

    def score(rows, reward, *options, name="a.jsonl"):
        text = rows if isinstance(rows, str) else "".join(f"{json.dumps(row)}\n" for row in rows)
        (tmp_path / name).write_text(text, "utf-8")
        status, out, said = workbench("score", tmp_path / name, "--reward", reward, *options)
        return status, [json.loads(line) for line in out.splitlines()], said

    return score
