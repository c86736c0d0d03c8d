"""A game against any checkpoint of a run of self-play, with what its search saw."""

from contextlib import suppress

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QWidget

from workbench.experiment.code import playback_code
from workbench.games.playing.records import DEFAULT_SIMULATIONS, Turn
from workbench.games.playing.session import Session
from workbench.runs import consent
from workbench.runs.run import Run
from workbench.runs.store import Entry
from workbench.system.errors import InputError
from workbench.system.translation import tr
from workbench.ui.background.calls import Service, no_call
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.playground.choosers import CheckpointBox
from workbench.ui.playground.game.charts import SearchTable, ValueBar, ValueChart
from workbench.ui.playground.game.marks import Stone, signed
from workbench.ui.playground.game.scene import SceneView
from workbench.ui.widgets.basic import (
    Banner,
    Button,
    ComboBox,
    ElidedLabel,
    EmptyState,
    Segments,
    card,
    label,
    rule,
    titled,
    tooltip,
)
from workbench.ui.widgets.choices import refill
from workbench.ui.widgets.consent import has_consent
from workbench.ui.widgets.layouts import column, holding, row, stacked
from workbench.ui.widgets.status import run_title

_SIMULATIONS = (0, 16, 50, DEFAULT_SIMULATIONS, 800, 3200)
_SIDES = (0, 1, None)
_ITS_SEARCH, _ADVICE, _HIDDEN = range(3)
_PAUSE_MS, _WATCHING_PAUSE_MS = 250, 900
"""Before the agent's move appears, so that the eye can follow the game."""
_UNLOAD_AFTER_MS = 120_000


def game_runs(runs_model: RunsModel) -> list[Entry]:
    """Newest first."""
    runs = (entry for entry in runs_model.entries.values() if entry.record.kind == "game")
    return [entry for entry in runs if entry.record.step and not entry.record.imported_from]


class GamePanel(QWidget):
    setup_requested = Signal()

    def __init__(self, runs_model: RunsModel) -> None:
        super().__init__()
        self._runs_model, self._service, self._call = runs_model, Service(self, threads=1), no_call()
        self._run: Run | None = None
        self._runs_code = False
        self.session = Session(side=0)
        self._pause = QTimer(self, singleShot=True)
        self._pause.timeout.connect(self._make_the_agents_move)
        self._away = QTimer(self, singleShot=True, interval=_UNLOAD_AFTER_MS)
        self._away.timeout.connect(self._service.stop)

        self.runs, self.checkpoint = (
            ComboBox(tr("Opponent")),
            CheckpointBox(tr("Checkpoint"), with_start=False),
        )
        self.runs.activated.connect(self._take_the_chosen_run)
        self.checkpoint.setMinimumContentsLength(16)
        self.simulations = ComboBox(tr("Simulations"))
        self.simulations.setToolTip(tooltip(tr("How many positions it looks at before each move.")))
        self.simulations.setMinimumContentsLength(8)
        titles = {count: f"{count:,}" if count else tr("No search") for count in _SIMULATIONS}
        refill(self.simulations, titles, DEFAULT_SIMULATIONS)
        for box in (self.checkpoint, self.simulations):
            box.activated.connect(self._ask)
        self.sides = Segments([tr("First"), tr("Second"), tr("Watch")])
        self.sides.chosen.connect(self._new_game)
        choices = row(
            (titled(tr("Opponent"), self.runs), 1),
            titled(tr("Checkpoint"), self.checkpoint),
            titled(tr("Simulations"), self.simulations),
            titled(tr("You play"), self.sides),
            spacing=12,
        )

        self.scene, self.value_bar, self.status = SceneView(), ValueBar(), ElidedLabel(role="heading")
        self._stone = Stone()
        self.scene.move_chosen.connect(self._move)
        self.undo = Button(tr("Undo"), self._take_back, icon="undo", role="quiet", tip="Ctrl+Z")
        self.new = Button(tr("New game"), self._new_game, icon="plus", tip="Ctrl+N")
        field = column(
            row(self._stone, (self.status, 1), self.undo, self.new),
            (row(column(self.value_bar, margins=(0, 8, 0, 8)), (self.scene, 1), spacing=12), 1),
            margins=(16, 12, 16, 12),
        )
        self._trust = Button(tr("Trust it…"), self._ask_for_consent)
        self.banner = Banner(self._trust)
        cards = row((card(field), 1), self._thoughts(), spacing=12)
        set_up = Button(tr("Pick a preset"), self.setup_requested.emit, role="primary")
        advice = tr(
            "Train the preset Tic-tac-toe with AlphaZero, which takes seconds. Then play against it here."
        )
        self._views = stacked(
            EmptyState(tr("No agent has learnt a game yet"), advice, set_up, icon="playground"),
            holding(column(choices, self.banner, (cards, 1), spacing=12)),
        )
        self.setLayout(column(self._views))
        QShortcut(QKeySequence("Ctrl+Z"), self, self.undo.click)
        QShortcut(QKeySequence("Ctrl+N"), self, self.new.click)
        runs_model.listed.connect(self._offer_runs)

    def open_run(self, run: Run) -> None:
        self._choose(run)
        self._offer_runs()

    def showEvent(self, event: QShowEvent) -> None:
        self._away.stop()
        self._offer_runs()
        if not self._call.is_active:
            self._ask()

    def hideEvent(self, event: QHideEvent) -> None:
        self._pause.stop()
        self._away.start()

    def _thoughts(self) -> QWidget:
        self.shown = Segments([tr("Its search"), tr("Advice"), tr("Hide")])
        self.shown.chosen.connect(self._show)
        self.table, self.chart, self.value = SearchTable(), ValueChart(), label(role="figure")
        self.table.setToolTip(
            tooltip(
                tr(
                    "Visits are the simulations that a move got. The last two candidates get about as many, "
                    "even where one is clearly worse. The prior is the network's probability before the "
                    "search. The value is for the player to move: +1 is a sure win, and −1 a sure loss."
                )
            )
        )
        self._caption, self._value_title = ElidedLabel(role="section"), label(role="section")
        thoughts = card(
            column(
                self.shown,
                self._caption,
                (self.table, 5),
                rule(),
                row(self._value_title, None, self.value),
                (self.chart, 2),
                spacing=10,
                margins=14,
            )
        )
        thoughts.setFixedWidth(320)
        return thoughts

    def _offer_runs(self) -> None:
        if not self.isVisible() or self.runs.view().isVisible() or self.checkpoint.view().isVisible():
            return
        entries = game_runs(self._runs_model)
        titles = {entry.run.id: run_title(entry) for entry in entries}
        if self._run and self._run.path.is_dir():  # It may have been opened before it was listed.
            titles.setdefault(self._run.id, self._run.id)
        else:
            self._choose(entries[0].run if entries else None)
        refill(self.runs, titles, self._run.id if self._run else None)
        self._views.setCurrentIndex(1 if self._run else 0)
        had_none = not self.checkpoint.count()
        self._offer_checkpoints()
        if had_none and self.checkpoint.count():
            self._ask()

    def _offer_checkpoints(self, wanted: str | None = None) -> None:
        try:
            self.checkpoint.offer(self._run, wanted)
        except InputError as error:
            self._fail(error)
        self.checkpoint.show()

    def _take_the_chosen_run(self) -> None:
        if entry := self._runs_model.entries.get(self.runs.currentData()):
            self._choose(entry.run)

    def _choose(self, run: Run | None) -> None:
        if run != self._run:
            if self._runs_code:
                self._service.stop()  # Another run's module may have the same name.
            self._run = run
            with suppress(InputError):  # Playing will say what is wrong with it.
                self._runs_code = bool(run and playback_code(run.document()))
            self._offer_checkpoints("last")
            self.scene.show_message("")
            self._new_game()

    def _new_game(self) -> None:
        self.session = Session(_SIDES[self.sides.current()], self.session.seed + 1)
        self._ask()

    def _take_back(self) -> None:
        self.session.take_back()
        self._ask()

    def _move(self, move: int) -> None:
        self.session.moves.append(move)
        self._ask()

    def _make_the_agents_move(self) -> None:
        if (move := self.session.agents_move) is not None:
            self._move(move)

    def _ask(self) -> None:
        """For the position after the moves so far, and the agent's search of it."""
        self._call.cancel()
        self._pause.stop()
        self.banner.say("")
        self._show()
        if not (self._run and self.isVisible()):
            return
        self._trust.setVisible(bool(code := consent.needed(self._run)))
        if code:
            self.scene.show_message("")
            names = ", ".join(name[-200:] for name in code)
            self.banner.say(tr("Playing runs the Python code {code}.", code=names), "warning")
        elif not self.checkpoint.count():
            self.scene.show_message(tr("The agent plays here from its first checkpoint."))
        else:
            if self.scene.currentWidget() is self.scene.message:
                self.scene.show_message(tr("Loading the agent…"))
            game = self.checkpoint.chosen(), self.session.seed, self.session.moves
            target = "workbench.games.playing.opponent:examine"
            self._call = self._service.call(target, self._run, *game, self.simulations.currentData())
            self._call.item.connect(self._take)
            self._call.failed.connect(self._fail)

    def _ask_for_consent(self) -> None:
        if self._run and has_consent(self, [self._run]):
            self._ask()

    def _take(self, turn: Turn) -> None:
        was_loading = self.scene.currentWidget() is self.scene.message
        self.session.take(turn)
        self._show()
        if was_loading and not self.runs.hasFocus():
            self.scene.playing_field().setFocus()
        if self.session.agents_move is not None and self.isVisible():
            self._pause.start(_WATCHING_PAUSE_MS if self.session.side is None else _PAUSE_MS)

    def _fail(self, error: InputError) -> None:
        self._service.stop()  # The user may mend their module, and a new process imports it again.
        self._trust.hide()
        self.banner.show_error(error)
        self.status.setText("")
        self.scene.show_message(tr("It could not be played."))

    def _show(self) -> None:
        session, shown = self.session, self.shown.current()
        search, blank = None, tr("Its search and its value are hidden, so that they give nothing away.")
        if shown == _ITS_SEARCH:
            search, blank = (
                session.last_search,
                tr("Once it has moved, the moves that it weighed appear here."),
            )
        elif shown == _ADVICE:
            search = session.turn if session.open_moves or session.side is None else None
            blank = tr("On your turn, the moves that it would weigh in your place appear here.")
        self.table.show_search(search, blank)
        caption = tr("For the next move") if shown == _ADVICE else tr("Before its last move, from its side")
        self._caption.setText(caption if search and search.analysis else "")
        if turn := session.turn:
            self._stone.show_player(turn.winner if turn.is_over else turn.player)
        if session.turns:
            self.scene.show_session(session, search)
        self.status.setText(session.status() if session.turns else "")
        self.undo.setEnabled(session.can_take_back)
        self.new.set_role("primary" if session.turn and session.turn.is_over else "")
        self._show_values([] if shown == _HIDDEN else [turn.first_players_value for turn in session.turns])

    def _show_values(self, values: list[float | None]) -> None:
        side, ahead = self.session.side, (tr("You lead"), tr("The agent leads"))
        if side is None:
            self.chart.show_values(values, (tr("The first player leads"), tr("The second player leads")))
        else:
            self.chart.show_values(values, (ahead[side], ahead[1 - side]))
        latest = self.chart.values[-1][1] if self.chart.values else None
        self.value_bar.show_value(latest or 0.0)
        self._value_title.setText(tr("Value for the first player") if side is None else tr("Value for you"))
        self.value.setText(signed(-latest if latest and side else latest))
