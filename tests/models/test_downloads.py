"""Downloads, against a small stand-in for the hub that the test serves on this machine."""

import psutil
import pytest

from tests.models.stand_in_hub import WEIGHTS, hub  # noqa: F401
from workbench.models.downloads import DownloadCancelled, cached_model, fetch_model, hub_cache
from workbench.system.errors import InputError


def test_a_download_reports_progress_takes_no_code_or_pickles_and_is_not_repeated(hub):  # noqa: F811
    seen = []
    folder = fetch_model("owner/model", seen.append)
    assert sorted(path.name for path in folder.iterdir()) == [
        "config.json",
        "model.safetensors",
        "tokenizer.json",
    ]
    assert (folder / "model.safetensors").read_bytes() == WEIGHTS
    assert seen[-1].done == seen[-1].total == sum(path.stat().st_size for path in folder.iterdir())
    hub.requests.clear()
    assert fetch_model("owner/model") == folder
    assert not hub.requests


def test_cancelling_a_stalled_download_leaves_no_process_and_no_partial_file(hub):  # noqa: F811
    hub.may_finish.clear()
    seen, before = [], set(psutil.Process().children())
    with pytest.raises(DownloadCancelled):
        fetch_model("owner/model", seen.append, lambda: bool(seen) and seen[-1].done > 2**20)
    assert seen[-1].done < seen[-1].total
    assert set(psutil.Process().children()) <= before
    assert not list(hub_cache().rglob("*.incomplete"))
    assert cached_model("owner/model") is None


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("owner/absent", "no model 'owner/absent'"),
        ("owner/pickled", "no weights in safetensors"),
        ("a b", "not a folder"),
    ],
)
def test_a_model_that_cannot_be_had_is_refused_with_the_cause(hub, name, message):  # noqa: F811
    with pytest.raises(InputError, match=f"task.model: .*{message}"):
        fetch_model(name)


def test_the_data_page_does_not_download_a_model_just_to_tokenise(hub, store):  # noqa: F811
    from workbench.models.token_view import cached_renderer

    with pytest.raises(InputError, match="not on this machine yet"):
        cached_renderer(store.folder, "owner/model", True)
    assert not any("resolve" in request for request in hub.requests)
