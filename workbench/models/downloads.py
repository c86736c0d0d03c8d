"""Fetching a hub model into the Hugging Face cache, with progress, and stopping at once when asked.

The transfer runs in a child process, because the hub client cannot be interrupted while it waits on
the network. Only weights in safetensors, settings and tokenizer files are fetched: never pickles, and
code only by `fetch_code`.
"""

import json
import math
import subprocess
import time
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import Any

import psutil

from workbench.system.errors import InputError
from workbench.system.processes import AttachedChild, Message, exit_with_parent, send_to_parent

_WANTED = (".json", ".txt", ".model", ".jinja", ".tiktoken", ".safetensors", "README.md")
_TOKENIZERS = ("tokenizer.json", "vocab.json", "vocab.txt", "tokenizer.model", "spiece.model", "spm.model")
_POLL_SECONDS = 0.1
_FILES_AT_ONCE = 8
_SHORTEST_WAIT, _LONGEST_WAIT = 1.0, 90.0


class DownloadCancelled(Exception):
    pass


@dataclass(frozen=True)
class DownloadProgress:
    done: int  # bytes
    total: int


def hub_cache() -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_HUB_CACHE)


def _repository(hub_id: str) -> Path:
    return hub_cache() / f"models--{hub_id.replace('/', '--')}"


def cached_model(hub_id: str) -> Path | None:
    """The model's folder if all that loading needs is in the cache. Uses no network."""
    try:
        revision = (_repository(hub_id) / "refs" / "main").read_text("ascii").strip()
    except (OSError, ValueError):
        return None
    folder = _repository(hub_id) / "snapshots" / revision
    if (folder / "adapter_config.json").exists() and (folder / "adapter_model.safetensors").exists():
        return folder
    weights = {"model.safetensors"}
    with suppress(OSError, ValueError, KeyError):
        weights = set(
            json.loads((folder / "model.safetensors.index.json").read_bytes())["weight_map"].values()
        )
    complete = all((folder / name).exists() for name in ("config.json", *weights))
    return folder if complete and any((folder / name).exists() for name in _TOKENIZERS) else None


def hub_files(
    hub_id: str, setting: str = "task.model", waiting: Callable[[], None] = lambda: None
) -> dict[str, int]:
    """The files that `fetch_model` would download, and their sizes in bytes.

    `waiting` is called ten times a second while the hub is too busy to answer. It may raise.
    """
    from huggingface_hub import RepoFile, list_repo_tree

    with explained_hub_errors(hub_id, setting):
        _await_access(hub_id, waiting)
        sizes = {entry.path: entry.size for entry in list_repo_tree(hub_id) if isinstance(entry, RepoFile)}
    # Some repositories hold the same weights twice, once as `consolidated.safetensors`.
    files = {n: size for n, size in sizes.items() if n.endswith(_WANTED) and not n.startswith("consolidated")}
    if not any(name.endswith(".safetensors") for name in files):
        raise InputError(
            "'{hub_id}' has no weights in safetensors format, and other formats can run code as they load. "
            "Choose another model, or convert this one and give its folder.",
            setting,
            hub_id=hub_id,
        )
    return files


def _await_access(hub_id: str, waiting: Callable[[], None]) -> None:
    """Ask about one file, since a gated model lists its files to anyone.

    After "too many requests", it asks again when the hub says to, unless that is too far off.
    """
    from huggingface_hub import errors, get_hf_file_metadata, hf_hub_url

    waited = 0.0
    while True:
        try:
            get_hf_file_metadata(hf_hub_url(hub_id, "config.json"))
            return
        except errors.GatedRepoError:
            raise
        except errors.HfHubHTTPError as error:
            if error.response.status_code != HTTPStatus.TOO_MANY_REQUESTS:
                return  # An adapter has no such file. The list of files tells the rest.
            if waited + (wait := max(_seconds_to_wait(error), _SHORTEST_WAIT, waited / 2)) > _LONGEST_WAIT:
                raise
        waited, until = waited + wait, time.monotonic() + wait
        while time.monotonic() < until:
            waiting()
            time.sleep(_POLL_SECONDS)


def _response(error: BaseException) -> Any:
    """The hub's reply. A download hides it behind an error about the cache."""
    own = getattr(error, "response", None)
    return getattr(error.__cause__, "response", None) if own is None else own


def _seconds_to_wait(error: BaseException) -> int:
    from huggingface_hub.utils import parse_ratelimit_headers

    headers = _response(error).headers
    if (limit := parse_ratelimit_headers(headers)) and not limit.remaining:
        return limit.reset_in_seconds
    return int(after) if (after := headers.get("Retry-After", "")).isdecimal() else 0


@contextmanager
def explained_hub_errors(hub_id: str, setting: str) -> Iterator[None]:
    from huggingface_hub import errors

    try:
        yield
    except errors.GatedRepoError:
        raise InputError(
            "The model '{hub_id}' is gated. Accept its licence at huggingface.co/{hub_id}, and log in with "
            "`hf auth login`.",
            setting,
            hub_id=hub_id,
        ) from None
    except errors.HFValidationError:
        raise InputError(
            "'{hub_id}' is not a folder, a run or a hub id such as owner/name.", setting, hub_id=hub_id
        ) from None
    except (errors.HTTPError, OSError) as error:
        status = getattr(_response(error), "status_code", None)
        if status == HTTPStatus.TOO_MANY_REQUESTS:
            raise InputError(
                "The hub has had too many requests from this address, so '{hub_id}' cannot be fetched now. "
                "Wait {minutes} min and try again. Logging in with `hf auth login` raises the limit.",
                setting,
                hub_id=hub_id,
                minutes=math.ceil(_seconds_to_wait(error) / 60) or 5,
            ) from None
        if status in (401, 403, 404):
            raise InputError(
                "There is no model '{hub_id}' on this computer or on the Hugging Face hub. "
                "Check the spelling, or run `hf auth login` if it is private.",
                setting,
                hub_id=hub_id,
            ) from error
        raise InputError(
            "The model '{hub_id}' is not on this computer, and the hub cannot be reached. "
            "Check the connection, or choose a model that is already here.",
            setting,
            hub_id=hub_id,
        ) from error


def fetch_model(
    hub_id: str,
    report: Callable[[DownloadProgress], None] | None = None,
    cancelled: Callable[[], bool] | None = None,
    setting: str = "task.model",
) -> Path:
    """The model's folder in the cache, downloaded first if need be.

    `report` and `cancelled` are called ten times a second. Raises `DownloadCancelled` or `InputError`.
    """
    if folder := cached_model(hub_id):
        return folder

    def waiting() -> None:
        if cancelled and cancelled():
            raise DownloadCancelled(hub_id)
        if report:
            report(DownloadProgress(0, 0))

    files = hub_files(hub_id, setting, waiting)
    total, abandoned = sum(files.values()), set(_partial_files(hub_id))
    child = AttachedChild(f"{__name__}:download", hub_id, *files, quiet=True)
    try:
        while child.process.returncode is None:
            if cancelled and cancelled():
                raise DownloadCancelled(hub_id)
            with suppress(subprocess.TimeoutExpired):
                child.process.wait(_POLL_SECONDS)
            if report:
                report(DownloadProgress(min(total, _bytes_here(hub_id, files, abandoned)), total))
    finally:
        if child.process.poll() is None:
            _discard_partial_files(child.process.pid, child.kill)
    if child.process.returncode:
        failure = child.failure()
        if refusal := child.received.get("refused"):
            raise InputError(refusal, setting)
        raise InputError(
            "The download of '{hub_id}' failed. {cause} Check the connection and the disk, then try again.",
            setting,
            hub_id=hub_id,
            cause=failure.cause if failure else "",
        )
    if folder := cached_model(hub_id):
        return folder
    raise InputError(
        "'{hub_id}' lacks a config.json or a tokenizer, so transformers cannot load it.",
        setting,
        hub_id=hub_id,
    )


def fetch_code(folder: Path, modules: Collection[str], setting: str = "task.model") -> None:
    """Adds its Python files to a downloaded model that lacks any of `modules`. Only after consent."""
    from huggingface_hub import hf_hub_download, list_repo_tree

    if folder.parents[2:3] != (hub_cache(),) or all((folder / name).exists() for name in modules):
        return
    hub_id = folder.parents[1].name.removeprefix("models--").replace("--", "/", 1)
    with explained_hub_errors(hub_id, setting):
        names = [entry.path for entry in list_repo_tree(hub_id) if entry.path.endswith(".py")]
        # What they import comes first, so that an interrupted download never passes for a whole one.
        for name in sorted(names, key=lambda name: name in modules):
            hf_hub_download(hub_id, name, revision=folder.name)


def _partial_files(hub_id: str) -> Iterator[Path]:
    return (_repository(hub_id) / "blobs").glob("*.incomplete")


def _bytes_here(hub_id: str, files: dict[str, int], abandoned: set[Path]) -> int:
    whole = {path.name for path in _repository(hub_id).glob("snapshots/*/*")}
    done = sum(size for name, size in files.items() if name in whole)
    for path in set(_partial_files(hub_id)) - abandoned:
        with suppress(OSError):  # it was finished meanwhile
            done += path.stat().st_size
    return done


def _discard_partial_files(process_id: int | None = None, stop: Callable[[], None] = lambda: None) -> None:
    """Those that a process is writing, which cannot be resumed. `stop` is called before they are removed."""
    open_files = []
    with suppress(psutil.Error):
        # On Windows the child is a launcher, and its own child holds the files.
        for process in (*psutil.Process(process_id).children(recursive=True), psutil.Process(process_id)):
            open_files += process.open_files()
    stop()
    for file in open_files:
        if file.path.endswith(".incomplete"):
            with suppress(OSError):
                Path(file.path).unlink()


def download(hub_id: str, *files: str) -> None:
    """What the child process runs."""
    from huggingface_hub import hf_hub_download

    exit_with_parent(_discard_partial_files)
    try:
        with explained_hub_errors(hub_id, ""), ThreadPoolExecutor(_FILES_AT_ONCE) as pool:
            # The weights come last, so that a cancelled download never passes for a whole one.
            for weights in (False, True):
                names = [name for name in files if name.endswith(".safetensors") == weights]
                list(pool.map(partial(hf_hub_download, hub_id), names))
    except InputError as error:
        if isinstance(cause := error.__cause__, OSError) and cause.strerror:
            raise InputError("{cause}.", cause=cause.strerror) from None
        if cause is None:  # The hub refused it, so neither the connection nor the disk is to blame.
            send_to_parent(Message("refused", error.problems[0].message))
        raise
