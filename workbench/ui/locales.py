"""Choosing the window's language, and loading its translation."""

from functools import cache, lru_cache
from pathlib import Path
from xml.etree import ElementTree

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from workbench.system.locations import RESOURCES
from workbench.system.phrasebook import Phrasebook
from workbench.system.translation import use_translator

CONTEXT = "workbench"
LANGUAGES = {"en": "English", "zh_CN": "简体中文"}
"""Each is named in itself, so that a reader who cannot read the current one finds their own."""

_FOLDER = RESOURCES / "translations"
_installed: list[QTranslator] = []
_spoken = "en"


def system_language() -> str:
    """The first of the user's preferred languages that the window speaks."""
    for locale in map(QLocale, QLocale.system().uiLanguages()):
        if locale.language() == QLocale.Language.English:
            break
        if locale.script() == QLocale.Script.SimplifiedHanScript:
            return "zh_CN"
    return "en"


def speak(language: str) -> None:
    """Widgets that are made from now on use this language, Qt's own dialogs included."""
    global _spoken
    _spoken = language
    while _installed:
        QCoreApplication.removeTranslator(_installed.pop())
    qt_folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    for name, folder in (("qtbase", qt_folder), ("workbench", str(_FOLDER))):
        if language != "en" and (translator := QTranslator()).load(f"{name}_{language}", folder):
            QCoreApplication.installTranslator(translator)
            _installed.append(translator)
    use_translator((lambda text: QCoreApplication.translate(CONTEXT, text)) if _installed else str)


def reworded(message: str) -> str:
    """An error or notice that was worded in English, in the window's language."""
    return message if _spoken == "en" else _reworded(message, _spoken)


def translation_file(language: str) -> Path:
    return _FOLDER / f"workbench_{language}.ts"


@lru_cache(256)
def _reworded(message: str, language: str) -> str:
    return _phrasebook(language).reword(message)


@cache
def _phrasebook(language: str) -> Phrasebook:
    # From the source file, because a compiled translation cannot list its templates.
    messages = ElementTree.parse(translation_file(language)).iter("message")
    pairs = ((message.findtext("source"), message.findtext("translation")) for message in messages)
    return Phrasebook({source: translation for source, translation in pairs if source and translation})
