"""Playing an arcade game, and saving that play for cloning."""

import secrets
import time
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from workbench.control.envs.arcade.game import Observation
from workbench.control.envs.arcade.playing import (
    BLOCKS_ARCADE,
    SNAKE_ARCADE,
    Arcade,
    Episode,
    cloning_experiment,
    save_demonstrations,
)
from workbench.experiment.editing.draft import Draft
from workbench.runs.inputs import refuse_overwriting
from workbench.runs.store import RunStore
from workbench.system.errors import InputError
from workbench.system.locations import data_folder
from workbench.system.translation import marked, tr
from workbench.ui.playground.arcade.episodes import EpisodeList
from workbench.ui.playground.arcade.screen import Screen
from workbench.ui.widgets.basic import Banner, Button, ElidedLabel, Pill, Segments, card, label, rule, titled
from workbench.ui.widgets.layouts import column, row, stacked


class _Choice(NamedTuple):
    arcade: Arcade
    title: str
    score_title: str
    keys: str


_GAMES = (
    _Choice(
        SNAKE_ARCADE, marked("Snake"), marked("Food"), marked("Arrow keys or W, A, S, D steer. P pauses.")
    ),
    _Choice(
        BLOCKS_ARCADE,
        marked("Falling blocks"),
        marked("Lines"),
        marked("← and → move, ↑ turns, ↓ lowers and Space drops. P pauses."),
    ),
)
_SPEEDS = {marked("No clock"): 0.0, marked("Slow"): 1.6, marked("Normal"): 1.0, marked("Fast"): 0.6}
"""What each multiplies the time between ticks by."""
_OBSERVATIONS: dict[str, Observation] = {marked("Features"): "features", marked("Image"): "image"}


class ArcadePanel(QWidget):
    edit_requested = Signal(object)
    """Carries a Draft that clones the play."""

    def __init__(self, store: RunStore) -> None:
        super().__init__()
        self._store = store
        self.games = Segments([tr(game.title) for game in _GAMES])
        self.speeds = Segments([tr(speed) for speed in _SPEEDS])
        self.speeds.select(list(_SPEEDS.values()).index(1.0))
        for segments in (self.games, self.speeds):
            segments.chosen.connect(self._choose)
        choices = row(titled(tr("Game"), self.games), titled(tr("Speed"), self.speeds), None, spacing=12)

        self._episodes = [Episode(game.arcade, _new_seed()) for game in _GAMES]
        """The one in play of each game."""
        self.view = Screen(self._episodes[0])
        self.view.changed.connect(self._show)
        self.view.new_game_requested.connect(self._new_game)
        self.status, self._keys = ElidedLabel(role="heading"), ElidedLabel(role="muted")
        self._keys.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.new = Button(tr("New game"), self._new_game, icon="plus", tip="Ctrl+N")
        self._hint = Pill(tone="accent")
        field = column(
            row(self.status, self._hint, None, self.new), (self.view, 1), self._keys, margins=(16, 12, 16, 12)
        )
        self.banner = Banner()
        cards = row((card(field), 1), self._demonstrations(), spacing=12)
        self.setLayout(column(choices, self.banner, (cards, 1), spacing=12))
        QShortcut(QKeySequence("Ctrl+N"), self, self.new.click)
        self._resume()

    @property
    def played(self) -> EpisodeList:
        return self._lists[self.games.current()]

    def _demonstrations(self) -> QWidget:
        self._lists = [EpisodeList(tr(game.score_title)) for game in _GAMES]
        for episodes in self._lists:
            episodes.itemChanged.connect(self._show_total)
        self._stack = stacked(*self._lists)
        self._total = label(role="muted", wrap=True)
        self.observations = Segments([tr(title) for title in _OBSERVATIONS])
        self._save = Button(tr("Save…"), self._save_as, icon="save")
        self._clone = Button(tr("Clone my play"), self._set_up_cloning, role="primary")
        advice = tr("Features need far fewer games to learn from than an image does.")
        side = card(
            column(
                label(tr("Demonstrations"), "heading"),
                (self._stack, 1),
                self._total,
                rule(),
                titled(tr("Observation"), self.observations),
                label(advice, "caption", wrap=True),
                row(self._save, (self._clone, 1)),
                spacing=10,
                margins=14,
            )
        )
        side.setFixedWidth(320)
        return side

    def showEvent(self, event: QShowEvent) -> None:
        self._offer_keys()

    def _choose(self) -> None:
        self._resume()
        self._offer_keys()

    def _offer_keys(self) -> None:
        """Unless the user is going from choice to choice with the arrow keys. A click focuses no button."""
        if not isinstance(QApplication.focusWidget(), Button):
            self.view.setFocus()

    def _new_game(self) -> None:
        index = self.games.current()
        self._episodes[index] = Episode(_GAMES[index].arcade, _new_seed())
        self._resume()
        self.view.setFocus()

    def _resume(self) -> None:
        index, slowness = self.games.current(), list(_SPEEDS.values())[self.speeds.current()]
        self._stack.setCurrentIndex(index)
        self._keys.setText(tr(_GAMES[index].keys))
        self.banner.say("")
        self.view.play(self._episodes[index], round(slowness * _GAMES[index].arcade.tick_ms))

    def _show(self) -> None:
        episode = self.view.episode
        self.played.show_episode(episode)
        self.status.setText(_status(episode, self.view.is_playing))
        self._hint.say(self.view.hint(), "accent")
        self._show_total()

    def _show_total(self) -> None:
        steps = sum(len(episode.actions) for episode in self.played.ticked())
        if self.played.topLevelItemCount():
            self._total.setText(tr("Steps in the ticked games: {steps:,}", steps=steps))
        else:
            self._total.setText(tr("Your games appear here. Save them, or train an agent that copies you."))
        for button in (self._save, self._clone):
            button.setEnabled(steps > 0)

    @property
    def _observation(self) -> Observation:
        return list(_OBSERVATIONS.values())[self.observations.current()]

    @property
    def _environment(self) -> str:
        return self.view.episode.arcade.environments[self._observation]

    def _save_as(self) -> None:
        self.view.pause()
        title, kinds = tr("Save the demonstrations"), tr("JSON Lines (*.jsonl)")
        name = QFileDialog.getSaveFileName(self, title, f"{self._environment}.jsonl", kinds)[0]
        if name and self._write(Path(name)):
            message = tr("Saved as {path}. It fits the environment {env}.", path=name, env=self._environment)
            self.banner.say(message, "success")

    def _set_up_cloning(self) -> None:
        self.view.pause()
        # A run must keep its file as it was, so each has a new one.
        name = f"{self._environment}-{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}.jsonl"
        if self._write(path := data_folder().absolute() / "demonstrations" / name):
            title = tr("{game}, cloned from my play", game=tr(_GAMES[self.games.current()].title))
            self.edit_requested.emit(Draft(cloning_experiment(title, self._environment, path)))

    def _write(self, path: Path) -> bool:
        try:
            refuse_overwriting([path], self._store.runs())
            save_demonstrations(self.played.ticked(), self._observation, path)
        except InputError as error:
            self.banner.show_error(error)
            return False
        return True


def _new_seed() -> int:
    return secrets.randbits(63)


def _status(episode: Episode, is_playing: bool) -> str:
    game = episode.controls.game
    if game.is_over:
        return tr("Game over")
    if game.is_cut:
        return tr("Game over: too long without food")
    if episode.has_ended:
        return tr("You reached the limit of {steps:,} steps", steps=episode.arcade.episode_limit)
    if is_playing:
        return tr("Playing")
    return tr("Paused") if episode.actions else tr("Ready")
