"""Write a run's policy or model so that it loads without RL Workbench."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout
from pathlib import Path

from workbench.commands.terminal.consent import add_trust, with_consent
from workbench.commands.terminal.options import add_checkpoint, add_run, named_run, say
from workbench.runs import consent
from workbench.system.errors import InputError
from workbench.training.export_forms import ExportForm
from workbench.training.exporting import export_run

_GGUF_FORMS: dict[str, ExportForm] = {"f16": "gguf-f16", "q8_0": "gguf-q8_0"}

EXAMPLES = """\
workbench export RUN exported --checkpoint best
workbench export RUN for-ollama --format gguf --quantization q8_0"""


def configure(parser: ArgumentParser) -> None:
    add_run(parser)
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="a new or empty folder to write into")
    add_checkpoint(parser)
    add_trust(parser)
    parser.add_argument(
        "--format",
        choices=("safetensors", "gguf", "torch", "onnx"),
        help="safetensors (default) or gguf for a language model; torch (default) or onnx for a policy",
    )
    parser.add_argument("--quantization", choices=_GGUF_FORMS, help="a GGUF file's precision (default: f16)")
    parser.add_argument(
        "--adapter", action="store_true", help="write a LoRA run's adapter, not a merged model"
    )


def execute(arguments: Namespace) -> int:
    run, form = named_run(arguments), _form(arguments)

    def export(trusted: bool) -> int:
        if trusted:
            consent.settle([run], trusted)
        with redirect_stdout(sys.stderr):
            return export_run(run, arguments.folder, arguments.checkpoint, form)

    step = with_consent(export, arguments.trust_code)
    say(f"Wrote the checkpoint at step {step:,} to {arguments.folder}.")
    return 0


def _form(arguments: Namespace) -> ExportForm | None:
    if arguments.quantization and arguments.format != "gguf":
        raise InputError("--quantization is for GGUF files. Add --format gguf.")
    if arguments.adapter and arguments.format not in (None, "safetensors"):
        raise InputError("An adapter is written as safetensors. Leave out --format or --adapter.")
    if arguments.format == "gguf":
        return _GGUF_FORMS[arguments.quantization or "f16"]
    return "adapter" if arguments.adapter else arguments.format
