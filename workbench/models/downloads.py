"""Fetching a hub model into the Hugging Face cache, with progress, and stopping at once when asked.

The transfer runs in a child process, because the hub client cannot be interrupted while it waits on
the network. Only weights in safetensors, settings and tokenizer files are fetched: never code or pickles.
"""

import json
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from workbench.system.errors import InputError
from workbench.system.processes import LIBRARY_ENVIRONMENT, child_command
from workbench.system.translation import tr

_WANTED = (".json", ".txt", ".model", ".jinja", ".tiktoken", ".safetensors")
_TOKENIZERS = ("tokenizer.json", "vocab.json", "vocab.txt", "tokenizer.model", "spiece.model", "spm.model")
_POLL_SECONDS = 0.1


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
        revision = (_repository(hub_id) / "refs" / "main").read_text().strip()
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


def hub_files(hub_id: str, setting: str = "task.model") -> dict[str, int]:
    """The files that `fetch_model` would download, and their sizes in bytes."""
    from huggingface_hub import RepoFile, list_repo_tree

    with explained_hub_errors(hub_id, setting):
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


@contextmanager
def explained_hub_errors(hub_id: str, setting: str) -> Iterator[None]:
    from huggingface_hub import errors

    try:
        yield
    except errors.GatedRepoError:
        cure = tr("Accept its terms on its hub page, then run `hf auth login`.")
        raise InputError("The model '{hub_id}' is gated. {cure}", setting, hub_id=hub_id, cure=cure) from None
    except errors.HFValidationError:
        raise InputError(
            "'{hub_id}' is not a folder, a run or a hub id such as owner/name.", setting, hub_id=hub_id
        ) from None
    except (errors.HTTPError, OSError) as error:
        if getattr(getattr(error, "response", None), "status_code", None) in (401, 403, 404):
            cure = tr("Check the spelling, or run `hf auth login` if it is private.")
            message = tr(
                "There is no model '{hub_id}' on this computer or on the Hugging Face hub. {cure}",
                hub_id=hub_id,
                cure=cure,
            )
        else:
            cure = tr("Check the connection, or choose a model that is already here.")
            message = tr(
                "The model '{hub_id}' is not on this computer, and the hub cannot be reached. {cure}",
                hub_id=hub_id,
                cure=cure,
            )
        raise InputError(message, setting) from error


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
    files = hub_files(hub_id, setting)
    total, abandoned = sum(files.values()), set(_partial_files(hub_id))
    command = [*child_command(__name__), hub_id, *files]
    with (
        tempfile.TemporaryFile() as output,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=output, stderr=output) as child,
    ):
        try:
            while child.returncode is None:
                if cancelled and cancelled():
                    raise DownloadCancelled(hub_id)
                with suppress(subprocess.TimeoutExpired):
                    child.wait(_POLL_SECONDS)
                if report:
                    report(DownloadProgress(min(total, _bytes_here(hub_id, files, abandoned)), total))
        finally:
            _end(child)
        output.seek(0)
        last_words = output.read().decode(errors="replace").strip().rpartition("\n")[2]
    if child.returncode:
        raise InputError(
            "The download of '{hub_id}' failed. {last_words} Check the connection and the disk, then try "
            "again.",
            setting,
            hub_id=hub_id,
            last_words=last_words,
        )
    if folder := cached_model(hub_id):
        return folder
    raise InputError(
        "'{hub_id}' lacks a config.json or a tokenizer, so transformers cannot load it.",
        setting,
        hub_id=hub_id,
    )


def _partial_files(hub_id: str) -> Iterator[Path]:
    return (_repository(hub_id) / "blobs").glob("*.incomplete")


def _bytes_here(hub_id: str, files: dict[str, int], abandoned: set[Path]) -> int:
    whole = {path.name for path in _repository(hub_id).glob("snapshots/*/*")}
    done = sum(size for name, size in files.items() if name in whole)
    for path in set(_partial_files(hub_id)) - abandoned:
        with suppress(OSError):  # it was finished meanwhile
            done += path.stat().st_size
    return done


def _end(child: subprocess.Popen[bytes]) -> None:
    """Stop the transfer if it still runs, and remove the half-written files, which cannot be resumed."""
    if child.poll() is not None:
        return
    partial = []
    with suppress(psutil.Error):
        # On Windows the child is a launcher, and its own child holds the files.
        for process in (*psutil.Process(child.pid).children(recursive=True), psutil.Process(child.pid)):
            partial += _being_written(process)
            process.kill()
    child.kill()
    child.wait()
    _remove(partial)


def _being_written(process: psutil.Process) -> list[Path]:
    return [Path(file.path) for file in process.open_files() if file.path.endswith(".incomplete")]


def _remove(partial: list[Path]) -> None:
    for path in partial:
        with suppress(OSError):
            path.unlink()


def _transfer(hub_id: str, files: list[str]) -> None:
    def leave_with_parent() -> None:
        os.read(0, 1)
        with suppress(psutil.Error):
            _remove(_being_written(psutil.Process()))
        os._exit(1)

    os.environ.update(LIBRARY_ENVIRONMENT)
    from huggingface_hub import snapshot_download

    threading.Thread(target=leave_with_parent, daemon=True).start()
    try:
        with explained_hub_errors(hub_id, ""):
            # The weights come last, so that a cancelled download never passes for a whole one.
            for weights in (False, True):
                snapshot_download(
                    hub_id, allow_patterns=[f for f in files if f.endswith(".safetensors") == weights]
                )
    except InputError as error:
        cause = error.__cause__
        sys.exit(f"{cause.strerror}." if isinstance(cause, OSError) and cause.strerror else str(error))


if __name__ == "__main__":
    _transfer(sys.argv[1], sys.argv[2:])
