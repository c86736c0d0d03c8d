"""Exporting a language run's checkpoint in the form that was asked for."""

from pathlib import Path

from workbench.language.exporting.comparison import compare_export
from workbench.language.exporting.introduction import gguf_usage, introduction, pretrained_usage
from workbench.language.exporting.pretrained import export_adapter, export_merged
from workbench.models.loading import load_renderer
from workbench.models.sources import Locator
from workbench.runs.checkpoints.store import Checkpoint
from workbench.runs.run import Run
from workbench.runs.store import RunStore
from workbench.system.errors import InputError
from workbench.training.export_forms import ExportForm


def export_model(run: Run, checkpoint: Checkpoint, folder: Path, form: ExportForm, trusted: bool) -> None:
    locator = Locator(RunStore(run.path.parent), setting="")
    files, name = locator.in_folder(checkpoint.path), run.record().name
    if form == "adapter" and not files.adapters:
        raise InputError(
            "Run {id} trained all its weights, so it has no adapter. Export the whole model.", id=run.id
        )
    if form.startswith("gguf-"):
        from workbench.language.exporting.gguf.file import export_gguf  # A server may lack the library.

        file = export_gguf(files, folder, name, form.removeprefix("gguf-"), trusted)
        library, usage = "gguf", gguf_usage(file.name)
    else:
        if form == "adapter":
            expected, rounding = export_adapter(files, locator.origin_of(checkpoint.path), folder, trusted)
        else:
            expected, rounding = export_merged(files, folder, trusted)
        distance = compare_export(locator.in_folder(folder), expected, rounding, trusted)
        is_chat = bool(load_renderer(files, trusted).tokenizer.chat_template)
        library, usage = (
            "peft" if form == "adapter" else "transformers",
            pretrained_usage(files, is_chat, distance),
        )
    card = introduction(name, files, _first_model_on_hub(run, locator.store), library, usage)
    (folder / "README.md").write_text(card, encoding="utf-8")


def _first_model_on_hub(run: Run, store: RunStore) -> str | None:
    seen = [run]
    while (earlier := store.lookup(name := seen[-1].document()["task"]["model"])) and earlier not in seen:
        seen.append(earlier)
    return name if name.count("/") == 1 and not Path(name).is_absolute() else None
