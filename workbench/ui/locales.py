"""Choosing the window's language, and loading its translation."""

from pathlib import Path

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from workbench.system.locations import RESOURCES
from workbench.system.translation import use_translator

CONTEXT = "workbench"
LANGUAGES = {"en": "English", "zh_CN": "简体中文"}
"""Each is named in itself, so that a reader who cannot read the current one finds their own."""

_FOLDER = RESOURCES / "translations"
_installed: list[QTranslator] = []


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
    while _installed:
        QCoreApplication.removeTranslator(_installed.pop())
    qt_folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    for name, folder in (("qtbase", qt_folder), ("workbench", str(_FOLDER))):
        if language != "en" and (translator := QTranslator()).load(f"{name}_{language}", folder):
            QCoreApplication.installTranslator(translator)
            _installed.append(translator)
    use_translator((lambda text: QCoreApplication.translate(CONTEXT, text)) if _installed else str)


def translation_file(language: str) -> Path:
    return _FOLDER / f"workbench_{language}.ts"
