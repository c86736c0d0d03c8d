"""Playing one run's checkpoint, or several runs' in step from the same start."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFileDialog, QWidget

from workbench.control.playback.records import Frame
from workbench.control.playback.timeline import EpisodeTrace
from workbench.experiment.code import playback_code
from workbench.runs.agreements import agree
from workbench.runs.following import Contents
from workbench.runs.run import Run
from workbench.system.errors import InputError
from workbench.system.translation import tr
from workbench.ui.background.calls import Call, Service
from workbench.ui.behaviour.screen import Screen
from workbench.ui.widgets.basic import Banner, Button
from workbench.ui.widgets.layouts import clear, column, row

_FASTEST_FPS = 30
_REST_BETWEEN_EPISODES = 1200


class Player(QWidget):
    """It plays by itself while it is on screen, unless that would run code which a run names."""

    step_shown = Signal()
    """`chosen_step` may have changed."""

    def __init__(self) -> None:
        super().__init__()
        self.screens: list[Screen] = []
        self._service = Service(self, threads=1)
        self._streams: dict[Screen, Call] = {}
        self._awaited: set[Screen] = set()
        self._seed = 0
        self._wants_to_play = True
        self._wanted_step: float | None = None
        self._ran_code = self._has_failed = False
        self._code: list[tuple[Run, str]] = []
        self._consented: set[tuple[Run, str]] = set()
        self._clock = QTimer(self)
        self._clock.timeout.connect(self._advance)
        self._rest = QTimer(self, singleShot=True, interval=_REST_BETWEEN_EPISODES)
        self._rest.timeout.connect(self._next_episode)
        self.toggle = Button(tr("Pause"), self._toggle, icon="pause", role="quiet")
        self._gif = Button(
            "GIF", self._ask_for_gif, icon="save", role="quiet", tip=tr("Save this episode as a GIF")
        )
        another = Button(tr("New episode"), self._next_episode, icon="shuffle", role="quiet")
        self.banner = Banner()
        self._row = row(spacing=18)
        self.setLayout(
            column((self._row, 1), self.banner, row(self.toggle, another, None, self._gif, spacing=2))
        )

    @property
    def chosen_step(self) -> int | None:
        """Of the first run's checkpoint, unless that is just the latest."""
        if not self.screens or (which := self.screens[0].checkpoint) == "last":
            return None
        return int(which) if which.isdecimal() else self.screens[0].timeline.trace.checkpoint

    @property
    def _needs_consent(self) -> bool:
        return not self._consented.issuperset(self._code)

    def show_step(self, step: float | None) -> None:
        """Play the checkpoints nearest to a step of training, from the same start. None is the latest."""
        self._wanted_step = step
        if sum(screen.choose_nearest(step) for screen in self.screens):
            self._wants_to_play = self._wants_to_play or step is not None
            self._restart()
            self._resume()

    def show_runs(self, runs: Sequence[tuple[Run, str, Contents]]) -> None:
        """Each run with its title and contents."""
        if [run for run, _, _ in runs] != [screen.run for screen in self.screens]:
            self._close_streams()
            if self._ran_code:
                # The module may have been edited since this process imported it.
                self._service.stop()
            self._ran_code = self._has_failed = False
            clear(self._row)
            self.banner.say("")
            self.screens = [Screen(run) for run, _, _ in runs]
            for screen in self.screens:
                screen.checkpoint_chosen.connect(self._change_checkpoint)
                screen.timeline.step_chosen.connect(self._seek)
                self._row.addWidget(screen, 1)
        self._code = [(run, name) for run, _, contents in runs for name in playback_code(contents.document)]
        self._ran_code = self._ran_code or bool(self._code)
        for screen, (_, title, contents) in zip(self.screens, runs, strict=True):
            screen.title.setText(title)
            screen.title.setVisible(bool(title))
            was_empty = not screen.saved
            screen.offer(contents.checkpoints if contents.document else ())
            if was_empty:
                screen.choose_nearest(self._wanted_step)
            if screen.frame is None:
                screen.picture.show_message(self._why_not_playing(screen))
        self._resume()

    def save_gif(self, path: Path) -> Call:
        runs = [screen.run for screen in self.screens]
        checkpoints = [screen.checkpoint for screen in self.screens]
        self.banner.say(tr("Saving the GIF…"))
        call = self._service.call(
            "workbench.control.playback.gif:save_gif", runs, checkpoints, self._seed, path
        )
        call.done.connect(lambda _: self.banner.say(tr("Saved as {path}", path=path), "success"))
        call.failed.connect(self.banner.show_error)
        return call

    def showEvent(self, event: QShowEvent) -> None:
        self._resume()

    def hideEvent(self, event: QHideEvent) -> None:
        self._stop_timers()

    def _why_not_playing(self, screen: Screen) -> str:
        if self._has_failed:
            return tr("It could not be played.")
        if not screen.saved:
            return tr("The agent plays here from its first checkpoint.")
        if not self._needs_consent:
            return tr("Loading the agent…")
        code = ", ".join(name[-200:] for name in dict.fromkeys(name for _, name in self._code))
        return tr("Playing runs the Python code {code}. Press Play if you trust it.", code=code)

    def _is_ready(self) -> bool:
        return bool(self.screens) and not self._needs_consent and all(screen.saved for screen in self.screens)

    def _resume(self) -> None:
        playing = self._wants_to_play and not (self._needs_consent or self._has_failed)
        self.toggle.setText(tr("Pause") if playing else tr("Play"))
        self.toggle.set_icon("pause" if playing else "play")
        self._gif.setEnabled(self._is_ready())
        if not (playing and self._is_ready() and self.isVisible()):
            self._stop_timers()
            # Paused, it still shows the first frame.
            is_blank = not self._streams and not any(screen.frame for screen in self.screens)
            if is_blank and self.isVisible() and not self._has_failed:
                self._restart()
        elif not self._streams and not self._rest.isActive():
            self._restart()
        elif self._streams and not self._clock.isActive():
            self._clock.start()

    def _toggle(self) -> None:
        self._wants_to_play = self._needs_consent or self._has_failed or not self._wants_to_play
        self._consented.update(self._code)
        for run, name in self._code:
            agree(run.path, [name])
        self._has_failed = False
        self.banner.say("")
        self._resume()

    def _next_episode(self) -> None:
        self._seed += 1
        self._restart()

    def _change_checkpoint(self) -> None:
        self._wanted_step = self.chosen_step
        self._restart()
        self.step_shown.emit()

    def _seek(self, step: int) -> None:
        self._wants_to_play = False
        self._restart(step)
        self._resume()

    def _restart(self, start: int = 0) -> None:
        self._close_streams()
        if not self._is_ready():
            return
        for screen in self.screens:
            episode = (screen.run, screen.checkpoint, self._seed, start)
            call = self._service.call("workbench.control.playback.player:watch", *episode, paced=True)
            call.item.connect(partial(self._show, screen))
            call.done.connect(partial(self._end, screen))
            call.failed.connect(self._fail)
            self._streams[screen] = call
        self._awaited = set(self.screens)
        self._has_failed = False
        if self._wants_to_play:
            self._clock.start(1000 // _FASTEST_FPS)

    def _advance(self) -> None:
        if not self._awaited:
            self._awaited = set(self._streams)
            for call in self._streams.values():
                call.request_next()

    def _show(self, screen: Screen, item: EpisodeTrace | Frame) -> None:
        if isinstance(item, EpisodeTrace):
            screen.timeline.show_trace(item)
            self._streams[screen].request_next()
            self.step_shown.emit()
            return
        self._awaited.discard(screen)
        screen.show_frame(item)
        if (interval := round(1000 / min(_FASTEST_FPS, max(1, item.fps)))) != self._clock.interval():
            self._clock.setInterval(interval)

    def _end(self, screen: Screen, _: object) -> None:
        self._awaited.discard(screen)
        del self._streams[screen]
        if not self._streams and self._clock.isActive():
            self._clock.stop()
            self._rest.start()

    def _fail(self, error: InputError) -> None:
        self._close_streams()
        self._has_failed = True
        self.banner.say(str(error), "danger")
        for screen in self.screens:
            if screen.frame is None:
                screen.picture.show_message(self._why_not_playing(screen))
        self._resume()

    def _close_streams(self) -> None:
        for call in self._streams.values():
            call.cancel()
        self._streams.clear()
        self._awaited.clear()
        self._stop_timers()

    def _stop_timers(self) -> None:
        self._clock.stop()
        self._rest.stop()

    def _ask_for_gif(self) -> None:
        # The next episode would otherwise begin while the dialog is open.
        seed = self._seed
        if name := QFileDialog.getSaveFileName(
            self, tr("Save the episode"), "episode.gif", tr("GIF (*.gif)")
        )[0]:
            self._seed = seed
            self.save_gif(Path(name))
