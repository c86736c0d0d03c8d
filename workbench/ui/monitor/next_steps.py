"""What can be done with a group that has ended: watch, compare, add seeds, train on, evaluate, export."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QMenu, QSizePolicy, QSpacerItem, QWidget

from workbench.jobs.more_seeds import earlier_stages, more_seeds
from workbench.jobs.supervisor import Job
from workbench.runs.following import Contents
from workbench.runs.groups import Group
from workbench.runs.store import Entry
from workbench.system.errors import InputError
from workbench.system.translation import tr
from workbench.training.export_forms import EXPORT_FORMS
from workbench.ui.background.calls import Service, no_call
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.background.workers import JobWorker
from workbench.ui.behaviour.player import Player
from workbench.ui.exporting import Exporter
from workbench.ui.widgets import formatting
from workbench.ui.widgets.basic import Button, popup_menu
from workbench.ui.widgets.consent import has_consent
from workbench.ui.widgets.layouts import column, row

_MORE_SEEDS = (1, 2, 4, 9)
_EPISODES = 100


class NextSteps(QWidget):
    compare_requested = Signal()
    playground_requested = Signal(object)
    evaluation_requested = Signal(object)
    """Both carry a Run."""
    said = Signal(str, str)
    """A message and its tone."""

    def __init__(self, runs_model: RunsModel, resume: Button) -> None:
        super().__init__()
        self._runs_model, self._service, self._exporter = runs_model, Service(self), Exporter(self)
        self._exporter.said.connect(self._say)
        self._scoring = no_call()
        self._shown: tuple[Group, Entry, Contents]
        self.watch = Button(tr("Watch"), self._watch, icon="eye", role="primary")
        self.play = Button(tr("Play against it"), self._try, icon="play", role="primary")
        self.try_it = Button(tr("Chat with it"), self._try, icon="playground", role="primary")
        compare = Button(tr("Compare"), self.compare_requested.emit, icon="compare")
        self.add_seeds = Button(
            tr("Add seeds"),
            icon="plus",
            tip=tr("Train the same experiment from other seeds"),
            menu=popup_menu(self, self._fill_seeds_menu),
        )
        self.score = Button(
            tr("Evaluate"),
            self._score,
            icon="evaluate",
            tip=tr("Score the last checkpoint over {count} episodes", count=_EPISODES),
        )
        self.evaluate = Button(
            tr("Compare with the starting model"),
            lambda: self.evaluation_requested.emit(self._shown[1].run),
            icon="evaluate",
            tip=tr("Score both on the run's held-out rows, or on a test file, row by row"),
        )
        self.export = Button(tr("Export"), icon="export", menu=popup_menu(self, self._fill_export_menu))
        first = (self.watch, self.play, self.try_it, compare, self.add_seeds, resume)
        buttons = row(*first, self.score, self.evaluate, self.export, None, spacing=6)
        # They line up under the text above them, unless the window is too narrow for that.
        buttons.insertSpacerItem(0, QSpacerItem(52, 0, QSizePolicy.Policy.Maximum))
        self.setLayout(buttons)
        for button in (self.play, self.try_it, self.evaluate):  # No run has all, and all would not fit.
            button.hide()

    def show_run(self, group: Group, entry: Entry, contents: Contents) -> None:
        self._shown, record = (group, entry, contents), entry.record
        kind = record.kind if record.step and not record.imported_from else ""
        self.watch.setVisible(kind == "control")
        self.play.setVisible(kind == "game")
        self.try_it.setVisible(kind == "language")
        self.try_it.setText(tr("Try it") if record.capabilities.trains_reward_model else tr("Chat with it"))
        self.add_seeds.setVisible(bool(kind) and not record.fork)
        self.score.setVisible(kind not in ("", "language"))
        self.evaluate.setVisible(kind == "language" and not record.capabilities.trains_reward_model)
        self.export.setVisible(kind in EXPORT_FORMS)
        self.watch.setEnabled(bool(contents.checkpoints))
        self.score.setEnabled(bool(contents.checkpoints) and not self._scoring.is_active)
        self.export.setEnabled(bool(contents.checkpoints) and not self._exporter.is_busy)

    def _say(self, message: str, tone: str) -> None:
        self.show_run(*self._shown)
        self.said.emit(message, tone)

    def _complain(self, error: InputError) -> None:
        self._say(str(error), "danger")

    def _try(self) -> None:
        self.playground_requested.emit(self._shown[1].run)

    def _watch(self) -> None:
        _, entry, contents = self._shown
        dialog, player = QDialog(self), Player()
        dialog.setWindowTitle(entry.name)
        dialog.setLayout(column(player, margins=16))
        dialog.resize(640, round(0.95 * self.window().height()))
        for service in player.findChildren(Service):
            dialog.finished.connect(service.stop)
        dialog.finished.connect(dialog.deleteLater)
        player.show_runs([(entry.run, "", contents)])
        dialog.open()

    def _fill_seeds_menu(self, menu: QMenu) -> None:
        entries = self._shown[0].entries
        each = sum(entry.record.seconds / (entry.record.done or 1) for entry in entries) / len(entries)
        for count in _MORE_SEEDS:
            cost = tr("about {time} of training", time=formatting.duration(count * each))
            menu.addAction(f"{formatting.plural(count, 'seed')}\t{cost}", partial(self._add_seeds, count))

    def _add_seeds(self, count: int) -> None:
        entries = self._shown[0].entries
        if has_consent(self, [*earlier_stages(entries[-1].run), entries[-1].run]):
            worker = JobWorker(self._runs_model, lambda: Job.enqueue(more_seeds(entries, count)))
            worker.launched.connect(self._runs_model.refresh)
            worker.refused.connect(self._complain)
            worker.start()

    def _score(self) -> None:
        entry = self._shown[1]
        if has_consent(self, [entry.run]):
            call = self._scoring = self._service.call(
                "workbench.training.rescoring:rescore", entry.run, _EPISODES
            )
            call.done.connect(lambda text: self._end_scoring(entry, text, "success"))
            call.failed.connect(lambda error: self._end_scoring(entry, str(error), "danger"))
            self._say(tr("Playing {count} episodes…", count=_EPISODES), "accent")

    def _end_scoring(self, entry: Entry, text: str, tone: str) -> None:
        self._service.stop()
        self._say(tr("{name}, seed {seed}: {text}", name=entry.name, seed=entry.record.seed, text=text), tone)

    def _fill_export_menu(self, menu: QMenu) -> None:
        group, entry, contents = self._shown
        last = contents.checkpoints[-1]
        best = entry.run.checkpoints().best() or last
        titles = {"last": tr("Last checkpoint, step {step:,}", step=last.step)}
        if best.step != last.step:
            titles["best"] = tr("Best checkpoint, step {step:,}", step=best.step)
        seed = f" · {tr('seed {seed}', seed=entry.record.seed)}" if len(group.entries) > 1 else ""
        for which, title in titles.items():
            menu.addSeparator()
            menu.addAction(title + seed).setEnabled(False)
            for form, name in EXPORT_FORMS[entry.record.kind].items():
                if form != "adapter" or (last.path / "adapter_config.json").exists():
                    menu.addAction(tr(name), partial(self._exporter.export, entry.run, which, form))
