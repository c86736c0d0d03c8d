"""Downloads, against a small stand-in for the hub that the test serves on this machine."""

import psutil
import pytest

from tests.models.stand_in_hub import WEIGHTS, hub  # noqa: F401
from workbench.models import downloads
from workbench.models.downloads import DownloadCancelled, cached_model, fetch_model, hub_cache
from workbench.models.sources import Locator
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
    from workbench.data.prompting import Prompting
    from workbench.models.token_view import cached_renderer

    with pytest.raises(InputError, match="not on this machine yet"):
        cached_renderer(store.folder, "owner/model", Prompting())
    assert not any(request.startswith("GET /owner/model/resolve") for request in hub.requests)


GATED = {"X-Error-Code": "GatedRepo"}
LICENCE = r"task.model: .*is gated. Accept its licence .*log in with `hf auth login`.$"


@pytest.mark.parametrize("status", [401, 403])
def test_a_gated_model_fails_the_early_check_though_it_lists_its_files(hub, store, status):  # noqa: F811
    hub.refusal = lambda method, path: path.startswith("/resolve") and (status, GATED)
    with pytest.raises(InputError, match=LICENCE):
        Locator(store).check("owner/model")


def test_a_gate_that_is_met_during_the_download_gets_the_same_advice(hub):  # noqa: F811
    hub.refusal = lambda method, path: path.endswith("tokenizer.json") and (403, GATED)
    with pytest.raises(InputError, match=LICENCE):
        fetch_model("owner/model")


def test_too_many_requests_are_waited_out_with_a_word(hub, store, monkeypatch):  # noqa: F811
    monkeypatch.setattr(downloads, "_SHORTEST_WAIT", 0.2)
    refusals, said = [(429, {})] * 2, []
    hub.refusal = lambda method, path: refusals and refusals.pop()
    assert Locator(store, lambda activity, done: said.append(activity)).check("owner/model") is None
    assert not refusals and "too many requests" in said[0]


@pytest.mark.parametrize("headers", [{"Retry-After": "170"}, {"RateLimit": '"api";r=0;t=170'}])
def test_a_long_wait_is_named_rather_than_called_unreachable(hub, headers):  # noqa: F811
    hub.refusal = lambda method, path: (429, headers)
    with pytest.raises(InputError, match=r"too many requests.*Wait 3 min"):
        fetch_model("owner/model")


def test_waiting_for_a_busy_hub_can_be_cancelled(hub):  # noqa: F811
    hub.refusal = lambda method, path: (429, {"Retry-After": "80"})
    with pytest.raises(DownloadCancelled):
        fetch_model("owner/model", cancelled=lambda: True)
