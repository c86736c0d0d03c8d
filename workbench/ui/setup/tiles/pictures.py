"""Drawing a task's picture: a stored frame, a conversation, or its initials where there is none."""

import re
from functools import cache

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from workbench.analysis.reference_scores import known_scores
from workbench.experiment.catalogue import known_tasks, picture_file
from workbench.experiment.files.presets import task_of
from workbench.experiment.settings import Document
from workbench.experiment.validation import pairing
from workbench.system.translation import tr
from workbench.ui.setup.tiles.conversations import Conversation, conversation_for, draw_conversation
from workbench.ui.setup.tiles.framing import ground
from workbench.ui.widgets import formatting
from workbench.ui.widgets.icons import icon
from workbench.ui.widgets.painting import CENTRE, painting, sized, write
from workbench.ui.widgets.theme import DARK, theme

Art = QImage | Conversation | None


@cache
def stored_picture(task: str) -> QImage | None:
    image = QImage(str(picture_file(task))) if task in known_tasks() else QImage()
    return None if image.isNull() else image


def short_name(task: str) -> str:
    """Without its file, its suite's prefix or its version."""
    return re.sub(r"^MiniGrid-|-v\d+$", "", re.split(r"[:/\\]", task)[-1]) or task


def solved_text(task: str) -> str:
    solved = known_scores(task).solved
    return "" if solved is None else tr("Solved at {score}", score=formatting.number(solved))


def draw_picture(painter: QPainter, area: QRect, art: Art, name: str, round_below: bool = True) -> None:
    is_dark, outline = theme().colours is DARK, QPainterPath()
    radius = 7 if round_below else 11
    outline.addRoundedRect(QRectF(area).adjusted(0, 0, 0, 0 if round_below else radius), radius, radius)
    painter.save()
    painter.setClipPath(outline, Qt.ClipOperation.IntersectClip)
    painter.setClipRect(area, Qt.ClipOperation.IntersectClip)
    if isinstance(art, QImage):
        ratio = painter.device().devicePixelRatio()
        fill, smooth = (
            Qt.AspectRatioMode.KeepAspectRatioByExpanding,
            Qt.TransformationMode.SmoothTransformation,
        )
        fitted = art.scaled(area.size() * ratio, fill, smooth)
        fitted.setDevicePixelRatio(ratio)
        spare = fitted.size() / ratio - area.size()
        painter.drawImage(area.left() - spare.width() // 2, area.top() - spare.height() // 2, fitted)
        painter.fillRect(area, QColor(0, 0, 0, 28 * is_dark))
    else:
        painter.fillRect(area, ground(name, area, is_dark))
        if art:
            draw_conversation(painter, area, art)
        else:
            painter.setFont(sized(painter.font(), min(34, area.height() // 2)))
            initials = re.findall(r"^\w|[A-Z]|(?<=[-_])\w", short_name(name))[:2]
            write(painter, area, "".join(initials).upper(), theme().colours.muted)
    painter.restore()


def draw_badge(painter: QPainter, picture: QRect, text: str) -> None:
    """In a picture's top right corner."""
    if text:
        painter.setFont(sized(painter.font(), 11))
        width = painter.fontMetrics().horizontalAdvance(text) + 16
        box = QRectF(picture.right() - width - 6, picture.top() + 7, width, 20)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(20, 22, 34, 190))
        painter.drawRoundedRect(box, 10, 10)
        write(painter, box, text, "#ffffff")


def tick_box(picture: QRect) -> QRect:
    return QRect(picture.left() + 6, picture.top() + 6, 18, 18)


def draw_tick(painter: QPainter, picture: QRect, is_ticked: bool) -> None:
    colours, box = theme().colours, tick_box(picture)
    painter.setPen(QColor(colours.accent if is_ticked else colours.faint))
    painter.setBrush(QColor(colours.accent if is_ticked else colours.surface))
    painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
    if is_ticked:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        icon("check", "#ffffff").paint(painter, box.adjusted(1, 1, -1, -1))


class TaskPicture(QWidget):
    def __init__(self, height: int, round_below: bool = True) -> None:
        super().__init__()
        self.image: QImage | None = None
        """A frame that was drawn just now. It takes the place of the stored one."""
        self.message = self.badge = self._name = ""
        self._art: Art = None
        self._round_below = round_below
        self.setFixedHeight(height)

    def show_task(self, document: Document) -> None:
        task, (kind, algorithm) = task_of(document), pairing(document)
        self._art = conversation_for(document) if kind == "language" else stored_picture(task)
        self._name, self.image, self.message = task or document.get("name") or algorithm, None, ""
        self.update()

    def show_image(self, image: QImage) -> None:
        self.image, self.message = image, ""
        self.update()

    def show_message(self, message: str) -> None:
        self.image, self.message = None, message
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self) as painter:
            if self.message:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(theme().colours.sunken))
                painter.drawRoundedRect(self.rect(), 7, 7)
                painter.setPen(QColor(theme().colours.muted))
                painter.drawText(
                    self.rect().adjusted(14, 8, -14, -8), CENTRE | Qt.TextFlag.TextWordWrap, self.message
                )
            else:
                art = self._art if self.image is None else self.image
                draw_picture(painter, self.rect(), art, self._name, self._round_below)
                draw_badge(painter, self.rect(), self.badge)
