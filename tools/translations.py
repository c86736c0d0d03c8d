"""Bring the translations up to date with the code: `python -m tools.translations`.

It merges the window's text into each .ts file with Qt's lupdate, and compiles the .qm with lrelease.
Translate what is new in Qt Linguist (`pyside6-linguist FILE.ts`), then run it again.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from tools.source_texts import interface_texts
from workbench.ui.locales import CONTEXT, LANGUAGES, translation_file


def main() -> None:
    tools = Path(sys.executable).parent
    texts = sorted(interface_texts())
    with tempfile.TemporaryDirectory() as folder:
        # As C++, whose escapes lupdate reads exactly.
        listing = Path(folder) / "texts.cpp"
        quoted = (json.dumps(text, ensure_ascii=False) for text in texts)
        listing.write_text("".join(f'QT_TRANSLATE_NOOP("{CONTEXT}", {text});\n' for text in quoted), "utf-8")
        for language in LANGUAGES.keys() - {"en"}:
            file = translation_file(language)
            options = ["-no-obsolete", "-locations", "none", "-target-language", language]
            options += ["-disable-heuristic", "similartext"]
            subprocess.run([tools / "pyside6-lupdate", listing, *options, "-ts", file], check=True)
            subprocess.run([tools / "pyside6-lrelease", "-nounfinished", file], check=True)


if __name__ == "__main__":
    main()
