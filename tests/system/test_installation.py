import json
import shlex
import sys
from types import SimpleNamespace

import pytest

from workbench.system import installation


@pytest.mark.skipif(sys.platform == "win32", reason="paths and quoting differ there")
@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        ({"url": "file:///my%20clone", "dir_info": {"editable": True}}, ["-e", "/my clone[cluster]"]),
        ({"url": "file:///clone", "dir_info": {}}, ["/clone[cluster]"]),
        (
            {"url": "https://example.org/rl.git", "vcs_info": {"vcs": "git", "commit_id": "abc"}},
            ["rl-workbench[cluster] @ git+https://example.org/rl.git@abc"],
        ),
        ({}, ["PATH_OF_YOUR_CLONE[cluster]"]),
    ],
)
def test_install_advice_names_where_this_copy_came_from(monkeypatch, source, wanted):
    distribution = SimpleNamespace(read_text=lambda name: json.dumps(source))
    monkeypatch.setattr(installation.metadata, "distribution", lambda name: distribution)
    assert shlex.split(installation.install_command("cluster"))[4:] == wanted
