"""Saving episodes as a GIF, side by side."""

import io
import math
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from workbench.control.playback.player import play
from workbench.control.playback.records import Frame
from workbench.runs.run import Run
from workbench.runs.store import Entry
from workbench.system.atomic import replace_file
from workbench.system.errors import InputError

_GIF_FPS = 25
_GIF_FRAMES = 600
_GIF_PANEL = (480, 360)
_CAPTION_HEIGHT = 44
_LAST_FRAME_MS = 1000


def save_gif(runs: Sequence[Run], checkpoints: Sequence[str], seed: int, path: Path) -> int:
    """The runs side by side from the same start; one that ends first waits. Returns the number of frames."""
    entries = [Entry.read(run) for run in runs]
    titles = [f"{entry.name}, seed {entry.record.seed}" for entry in entries]
    episodes = [play(run, checkpoint, seed) for run, checkpoint in zip(runs, checkpoints, strict=True)]
    images: list[Image.Image] = []
    shown: list[Frame] = []
    for frames in zip_longest(*episodes):
        shown = [frame or shown[index] for index, frame in enumerate(frames)]
        # Viewers slow down a GIF that is faster than about 30 frames a second.
        stride = math.ceil(shown[0].fps / _GIF_FPS)
        if max(frame.step for frame in shown) % stride == 0 or all(frame.ending for frame in shown):
            images.append(_side_by_side(shown, titles))
        if len(images) == _GIF_FRAMES:
            break
    durations = [round(1000 * stride / shown[0].fps)] * (len(images) - 1) + [_LAST_FRAME_MS]
    content = io.BytesIO()
    images[0].save(content, "GIF", save_all=True, append_images=images[1:], duration=durations, loop=0)
    try:
        replace_file(path, content.getvalue())
    except OSError as error:
        raise InputError(
            "{path} cannot be written: {reason}. Choose another place.", path=path, reason=error.strerror
        ) from None
    return len(images)


def _side_by_side(frames: Sequence[Frame], titles: Sequence[str]) -> Image.Image:
    panels = [_panel(frame, title) for frame, title in zip(frames, titles, strict=True)]
    image = Image.new("RGB", (sum(panel.width for panel in panels), max(panel.height for panel in panels)))
    for index, panel in enumerate(panels):
        image.paste(panel, (sum(earlier.width for earlier in panels[:index]), 0))
    return image.quantize(method=Image.Quantize.FASTOCTREE)


def _panel(frame: Frame, title: str) -> Image.Image:
    if frame.picture is None:
        raise InputError("{title} cannot be saved as a GIF. {reason}", title=title, reason=frame.no_picture)
    picture = Image.fromarray(frame.picture)
    scale = min(_GIF_PANEL[0] / picture.width, _GIF_PANEL[1] / picture.height)
    size = (max(1, round(picture.width * scale)), max(1, round(picture.height * scale)))
    picture = picture.resize(size, Image.Resampling.NEAREST if scale > 2 else Image.Resampling.BILINEAR)
    panel = Image.new("RGB", (picture.width, picture.height + _CAPTION_HEIGHT), "#202124")
    panel.paste(picture)
    caption = f"{title}\nstep {frame.step}    return {frame.episode_return:.4g}"
    ImageDraw.Draw(panel).text((8, picture.height + 4), caption, "white", ImageFont.load_default(14))
    return panel
