"""The GPU tests, on the pretend device, without the libraries that a GPU server may lack."""

import subprocess
import sys

import pytest

from start import ROOT
from tools.borrowed_gpu.wheels import ABSENT

SCRIPT = f"""
import os, sys
os.environ.update(CUDA_VISIBLE_DEVICES="", PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
sys.modules.update(dict.fromkeys({ABSENT!r}))
import pytest
options = ["-p", "tests.support.pretend_device", "-p", "no:cacheprovider"]
sys.exit(pytest.main([*options, "-m", "gpu", "-q", "--tb=short", "--basetemp", sys.argv[1]]))
"""


@pytest.mark.skipif(sys.platform == "darwin", reason="transformers would take the Mac's own GPU")
def test_the_gpu_tests_pass_on_the_pretend_device(tmp_path):
    result = subprocess.run([sys.executable, "-c", SCRIPT, tmp_path / "inner"], cwd=ROOT, capture_output=True)
    output = (result.stdout + result.stderr).decode(errors="replace")
    assert result.returncode == 0, output
    assert " passed" in output and "there is no CUDA or MPS device" not in output
