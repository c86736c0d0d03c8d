"""Colours, fonts and the style sheet, in the system's light or dark scheme."""

from dataclasses import asdict, dataclass
from functools import cache
from string import Template
from typing import Literal, cast

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication

from workbench.system.locations import RESOURCES
from workbench.ui.widgets.colours import mixed

Scheme = Literal["system", "light", "dark"]


@dataclass(frozen=True)
class Colours:
    window: str
    surface: str
    field: str
    sunken: str
    raised: str
    """What stands out of a sunken track."""
    border: str
    outline: str
    text: str
    muted: str
    hint: str
    """For an empty field's example: fainter than a value, and still with a contrast of 4.5."""
    faint: str
    accent: str
    accent_hover: str
    accent_text: str
    accent_wash: str
    success: str
    success_wash: str
    warning: str
    warning_wash: str
    danger: str
    danger_wash: str
    rail: str
    """The sidebar's ground, which is dark in both schemes."""
    runs: tuple[str, ...]
    """After Okabe and Ito's palette for colour-blind readers, adjusted for contrast with the surface."""

    def of_tone(self, tone: str) -> tuple[str, str]:
        """A tone's colour for text, and the wash behind it."""
        if not tone:
            return self.muted, self.sunken
        return self.accent_text if tone == "accent" else getattr(self, tone), getattr(self, f"{tone}_wash")


LIGHT = Colours(
    window="#f6f7fa", surface="#ffffff", field="#ffffff", sunken="#eceef4", border="#e5e7ee",
    outline="#d3d7e0", text="#171a26", muted="#5d6576", faint="#9aa1b0",
    accent="#4f5bd5", accent_hover="#414cc0", accent_text="#414cc0", accent_wash="#e9ebfc",
    success="#14713f", success_wash="#dff4e7", warning="#8a5a00", warning_wash="#fdf1d6",
    danger="#bb2532", danger_wash="#fde7e8", raised="#ffffff", hint="#6f7687", rail="#191c2e",
    runs=("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#d99400", "#3fa5dd", "#555b68"),
)  # fmt: skip
DARK = Colours(
    window="#13151b", surface="#1c1f28", field="#161920", sunken="#272b37", border="#2b303c",
    outline="#3c4352", text="#e7e9ef", muted="#9ca4b5", faint="#687083",
    accent="#5a66e0", accent_hover="#6b76ea", accent_text="#a3abff", accent_wash="#282d52",
    success="#63d497", success_wash="#173526", warning="#f0c062", warning_wash="#3a2f14",
    danger="#ff8d94", danger_wash="#421f24", raised="#3c4352", hint="#828a9c", rail="#0c0d12",
    runs=("#3d9be0", "#f07b2d", "#22bd90", "#df93bd", "#eab52e", "#8fd3f7", "#b7bdca"),
)  # fmt: skip
ON_RAIL, ON_RAIL_MUTED = "#ffffff", "#a3a9c2"

_SHADES = (0.0, 0.3, -0.3, 0.48, -0.48, 0.15, -0.15, 0.39, -0.39, -0.57)
"""How far each seed's colour is mixed with the surface or, below zero, with the text."""


class Theme(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.scheme: Scheme = "system"
        self.colours = LIGHT
        self._application = cast(QApplication, QApplication.instance())
        self._application.setStyle("Fusion")
        for file in (RESOURCES / "fonts").glob("*.otf"):
            QFontDatabase.addApplicationFont(str(file))
        font = self._application.font()
        font.setFamilies(["Inter", font.family()])
        font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
        font.setPixelSize(13)
        self._application.setFont(font)
        self._application.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    def choose(self, scheme: Scheme) -> None:
        if scheme != self.scheme:
            self.scheme = scheme
            self._apply()

    def run_colour(self, index: int, seed: int = 0) -> QColor:
        """A group's colour. Its seeds take lighter and darker shades of it."""
        colours, shade = self.colours, _SHADES[seed % len(_SHADES)]
        other = colours.surface if shade > 0 else colours.text
        return mixed(colours.runs[index % len(colours.runs)], other, abs(shade))

    def _apply(self) -> None:
        system_is_dark = self._application.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = self.scheme == "dark" or (self.scheme == "system" and system_is_dark)
        colours = self.colours = DARK if dark else LIGHT
        palette = QPalette(QColor(colours.surface), QColor(colours.window))
        role = QPalette.ColorRole
        for colour, roles in (
            (colours.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
            (colours.surface, (role.Base, role.ToolTipBase)),
            (colours.window, (role.AlternateBase,)),
            (colours.hint, (role.PlaceholderText,)),
            (colours.accent, (role.Highlight,)),
            (colours.accent_text, (role.Link,)),
            ("#ffffff", (role.HighlightedText,)),
        ):
            for each in roles:
                palette.setColor(each, QColor(colour))
        for each in (role.WindowText, role.Text, role.ButtonText):
            palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colours.faint))
        self._application.setPalette(palette)
        folder = RESOURCES / "themes"
        sheet = Template((folder / "workbench.qss").read_text(encoding="utf-8"))
        others = {"images": folder.as_posix(), "on_rail": ON_RAIL, "on_rail_muted": ON_RAIL_MUTED}
        self._application.setStyleSheet(sheet.substitute(asdict(colours) | others))
        self.changed.emit()


@cache
def theme() -> Theme:
    """The application's one theme. Whatever paints itself reads `colours` and listens to `changed`."""
    return Theme()
