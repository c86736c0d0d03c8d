"""The top of Monitor: which run is shown, what it came from, and the buttons that steer it."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QMenu, QWidget

from workbench.jobs.stopping import is_stopping
from workbench.runs.groups import Group
from workbench.runs.record import ACTIVE
from workbench.runs.store import Entry
from workbench.system.translation import tr
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.resuming.actions import ResumeActions
from workbench.ui.widgets import formatting
from workbench.ui.widgets.basic import Button, ElidedLabel, Pill, label, popup_menu
from workbench.ui.widgets.icons import swatch
from workbench.ui.widgets.layouts import clear, column, row
from workbench.ui.widgets.status import group_status, status_name, status_text
from workbench.ui.widgets.theme import theme

_MOST_RUNS_IN_MENU = 25
_DEEPEST_LINEAGE = 4


class Header(QWidget):
    run_chosen = Signal(str)
    commanded = Signal(str)
    seed_commanded = Signal(object, str)
    """Carries a Run, and the command for it alone."""

    def __init__(self, runs_model: RunsModel, verdict: QWidget, resume_actions: ResumeActions) -> None:
        super().__init__()
        self._runs_model, self._resume_actions = runs_model, resume_actions
        self._status, self._is_stopping = "", False
        self._entry: Entry | None = None
        self._ancestors: list[tuple[str, str]] = []
        self.title = ElidedLabel(role="title")
        self.status = Pill()
        self._details = ElidedLabel(role="muted")
        self.lineage = row(spacing=2)
        menu = popup_menu(self, self._fill_menu)
        others = Button(icon="down", role="quiet", tip=tr("Show another run"), menu=menu)
        self.pause = Button(tr("Pause"), self._pause, icon="pause")
        self.stop = Button(
            tr("Stop"), self._stop, icon="stop", tip=tr("Save a checkpoint, evaluate and stop")
        )
        self.seed = Button(
            tr("Seed"),
            icon="down",
            tip=tr("Pause, stop or resume only the highlighted seed"),
            menu=popup_menu(self, self._fill_seed_menu),
        )
        self.resume, self.fork = resume_actions.resume, resume_actions.fork
        self.resume.set_icon("play")
        self.fork.set_icon("vary")
        self.clone = Button(tr("Clone"), icon="clone", tip=tr("Open its settings in Set up"))
        self.play = Button(tr("Play against it"), icon="play")
        self.compare = Button(tr("Compare"), icon="compare")
        first = row(self.title, others, self.status, verdict, None, spacing=4)
        names = column(first, row(self._details, self.lineage, None), spacing=0)
        # Pause and Stop come last, so that a button which appears does not move them under the pointer.
        actions = (self.clone, self.fork, self.play, self.compare, self.seed, self.pause, self.stop)
        self.setLayout(row((names, 1), *actions, spacing=6))
        for button in (self.clone, self.play, self.seed):
            button.hide()

    def show_group(self, group: Group, entry: Entry) -> None:
        active = [each.run for each in group.entries if each.record.status in ACTIVE]
        self._status, self._entry = group.status, entry
        if group.out_of_touch and active:  # The button follows the command that is still to arrive.
            self._status = "paused" if all(run.command() == "pause" for run in active) else "running"
        self._is_stopping = bool(active) and all(map(is_stopping, active))
        self.title.setText(group.name)
        status, tone = group_status(group)
        self.status.say(tr("Stopping") if self._is_stopping else status, tone)
        if group.out_of_touch:
            self.status.say(tr("No connection"), "warning")
        if len(group.entries) > 1:
            seeds = formatting.plural(len(group.entries), "seed")
        else:
            seeds = (
                tr("imported") if entry.record.imported_from else tr("seed {seed}", seed=entry.record.seed)
            )
        started = tr("started {when}", when=formatting.moment(group.record.created))
        host = entry.record.host and tr("on {host}", host=entry.record.host)
        title = group.name.replace(",", " ")
        unsaid = [
            it for it in (tr(group.algorithm_title), group.record.task) if f" {it} " not in f" {title} "
        ]
        self._details.setText(" · ".join(filter(None, (*unsaid, seeds, host, started))))
        has_unfinished = any(each.record.status != "finished" for each in group.entries)
        self.seed.setVisible(len(group.entries) > 1 and has_unfinished and not entry.record.imported_from)
        self.seed.setText(tr("Seed {seed} only", seed=entry.record.seed))
        self.pause.setVisible(group.is_active)
        self.pause.setEnabled(group.status != "queued" and not self._is_stopping)
        self.pause.setText(tr("Continue") if self._status == "paused" else tr("Pause"))
        self.pause.set_icon("play" if self._status == "paused" else "pause")
        self.stop.setVisible(group.is_active)
        self.stop.setText(tr("Force stop") if self._is_stopping else tr("Stop"))
        self._resume_actions.set_entries(group.entries)
        for button in (self.resume, self.fork):
            button.setVisible(button.isEnabled())
        self.compare.setVisible(group.is_active)
        self.play.setVisible(group.is_active and entry.record.kind == "game")
        self.play.setEnabled(entry.record.score in entry.record.summary)
        self.clone.setVisible(not group.is_active and not entry.record.imported_from)
        self._show_lineage(_ancestors(entry, self._runs_model.entries))

    def _show_lineage(self, ancestors: list[tuple[str, str]]) -> None:
        if ancestors != self._ancestors:
            self._ancestors = ancestors
            clear(self.lineage)
            if ancestors:
                self.lineage.addWidget(label(tr("· built on"), "muted"))
            for id, name in ancestors:
                short = name if len(name) <= 30 else f"{name[:12]}…{name[-17:]}"
                link = Button(short, partial(self.run_chosen.emit, id), role="tiny", tip=name)
                link.setProperty("tone", "accent")
                link.setEnabled(id in self._runs_model.entries)
                self.lineage.addWidget(link)

    def _pause(self) -> None:
        self.commanded.emit("run" if self._status == "paused" else "pause")

    def _stop(self) -> None:
        # The same button next stops at once, which the second half of a double click must not do.
        self.stop.setEnabled(False)
        QTimer.singleShot(1500, self.stop, lambda: self.stop.setEnabled(True))
        self.commanded.emit("abort" if self._is_stopping else "stop")

    def _fill_seed_menu(self, menu: QMenu) -> None:
        if (entry := self._entry) is None:
            return
        status, command = entry.record.status, partial(self.seed_commanded.emit, entry.run)
        is_ending = status in ACTIVE and is_stopping(entry.run)
        menu.addAction(tr("Stopping") if is_ending else status_name(status)).setEnabled(False)
        if status not in ACTIVE:
            text = tr("Train this seed further…") if status == "finished" else tr("Resume this seed…")
            menu.addAction(text, lambda: self._resume_actions.resume_seeds([entry]))
        elif is_ending:
            menu.addAction(tr("Force this seed to stop"), lambda: command("abort"))
        else:
            if entry.run.command() == "pause":
                menu.addAction(tr("Continue this seed"), lambda: command("run"))
            else:
                menu.addAction(tr("Pause this seed"), lambda: command("pause"))
            menu.addAction(tr("Stop this seed"), lambda: command("stop"))

    def _fill_menu(self, menu: QMenu) -> None:
        groups = sorted(self._runs_model.groups.values(), key=lambda group: not group.is_active)
        for group in groups[:_MOST_RUNS_IN_MENU]:
            state = f"{status_text(group)}, {formatting.moment(group.record.created)}"
            text = f"{group.name[:60].replace('&', '&&')}\t{state}"
            dot = swatch(theme().run_colour(group.record.colour).name())
            menu.addAction(dot, text, partial(self.run_chosen.emit, group.entries[0].run.id))


def _ancestors(entry: Entry, entries: Mapping[str, Entry]) -> list[tuple[str, str]]:
    """The id and name of each run that it builds on, earliest first."""
    found: dict[str, str] = {}
    waiting = [*([entry.record.fork.run] if entry.record.fork else []), *entry.record.parents.values()]
    while waiting and len(found) < _DEEPEST_LINEAGE:
        if (id := waiting.pop(0)) not in found:
            found[id] = entries[id].name if id in entries else id
            waiting += entries[id].record.parents.values() if id in entries else []
    ages = {id: (entries[id].record.created, entries[id].record.stack) for id in found if id in entries}
    return sorted(found.items(), key=lambda item: ages.get(item[0], (0, 0)))
