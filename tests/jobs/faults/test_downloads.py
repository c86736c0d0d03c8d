import subprocess
import sys

import psutil
import pytest

from tests.models.stand_in_hub import WEIGHTS, hub  # noqa: F401
from tests.training.test_loop import wait_until
from workbench.models.downloads import cached_model, fetch_model, hub_cache
from workbench.system.errors import InputError


@pytest.mark.skipif(sys.platform == "win32", reason="there, each Python is a launcher and its child")
def test_a_download_whose_trainer_is_killed_leaves_nothing_and_is_made_again(hub):  # noqa: F811
    hub.may_finish.clear()
    script = "from workbench.models.downloads import fetch_model; fetch_model('owner/model')"
    with subprocess.Popen([sys.executable, "-c", script]) as trainer:
        try:
            wait_until(lambda: any(path.stat().st_size > 2**20 for path in hub_cache().glob("*/blobs/*")))
            (transfer,) = psutil.Process(trainer.pid).children()
        finally:
            trainer.kill()
    wait_until(lambda: not transfer.is_running() or transfer.status() == psutil.STATUS_ZOMBIE)
    assert cached_model("owner/model") is None
    assert not list(hub_cache().rglob("*.incomplete"))
    hub.may_finish.set()
    assert (fetch_model("owner/model") / "model.safetensors").read_bytes() == WEIGHTS


@pytest.mark.slow
def test_a_connection_that_breaks_is_explained_and_passes_for_no_model(hub):  # noqa: F811
    hub.hangs_up = True
    with pytest.raises(InputError, match=r"task.model: The download of 'owner/model' failed.*again"):
        fetch_model("owner/model")
    assert cached_model("owner/model") is None
    hub.hangs_up = False
    assert (fetch_model("owner/model") / "model.safetensors").read_bytes() == WEIGHTS
