import os
import subprocess
import sys

import pytest

_SCRIPT = """
import os, subprocess, sys, time
from pathlib import Path
from workbench.system.log_filter import FilteredOutput
from workbench.system.secrets import remember_secret

output, token = FilteredOutput(), os.environ["MY_TOKEN"].encode()
output.send_to(Path("first.txt"))
os.write(2, b"in pieces \\xff " + token[:5])
time.sleep(0.2)
os.write(2, token[5:] + b"\\n")
subprocess.run([sys.executable, "-S", "-c", "import os; print('child', os.environ['MY_TOKEN'])"])
remember_secret("swordfish")
output.send_to(Path("second.txt"))
os.write(1, b"last words: swordfish")
"""


@pytest.mark.parametrize("ending", ["", "os._exit(1)"])
def test_what_goes_straight_to_a_descriptor_reaches_its_own_log_without_secrets(tmp_path, ending):
    environment = os.environ | {"MY_TOKEN": "correct-horse-battery"}
    # The filter shares the captured pipe, so this waits for it too.
    subprocess.run(
        [sys.executable, "-c", _SCRIPT + ending], cwd=tmp_path, env=environment, capture_output=True
    )
    assert (tmp_path / "first.txt").read_bytes().splitlines() == [
        b"in pieces \xff [token hidden]",
        b"child [token hidden]",
    ]
    assert (tmp_path / "second.txt").read_text() == "last words: [token hidden]"
