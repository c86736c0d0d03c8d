"""List the ready-made experiments."""

from argparse import ArgumentParser, Namespace

from workbench.commands.terminal.options import add_json, print_json
from workbench.experiment.files.presets import list_presets


def configure(parser: ArgumentParser) -> None:
    add_json(parser)


def execute(arguments: Namespace) -> int:
    presets = list_presets()
    if arguments.json:
        print_json(
            [{"name": item.name, "title": item.title, "description": item.description} for item in presets]
        )
        return 0
    width = max(len(preset.name) for preset in presets)
    for preset in presets:
        print(
            f"{preset.name:{width}}  {preset.title}, about {preset.takes}\n{'':{width}}  {preset.description}"
        )
    return 0
