"""The main window: the sidebar, the pages, and the ways from one page to another."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, get_args

from PySide6.QtCore import QByteArray, QMargins, QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QMessageBox, QSplitter, QStackedWidget, QWidget

from workbench.experiment.editing.draft import Draft
from workbench.experiment.settings import Document
from workbench.jobs.queue.queue import Queue
from workbench.jobs.supervisor import Job
from workbench.runs.run import Run
from workbench.runs.store import RunStore
from workbench.system.errors import InputError
from workbench.system.locations import data_folder
from workbench.system.translation import marked, tr
from workbench.ui.background.calls import Service, in_thread
from workbench.ui.background.notifier import Notifier
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.locales import LANGUAGES, speak, system_language
from workbench.ui.setup.page import SetupPage
from workbench.ui.sidebar import Sidebar
from workbench.ui.widgets.basic import message_box
from workbench.ui.widgets.icons import icon
from workbench.ui.widgets.layouts import holding, row
from workbench.ui.widgets.tab_order import move_focus
from workbench.ui.widgets.theme import Scheme, theme

if TYPE_CHECKING:
    from workbench.ui.compare.page import ComparePage
    from workbench.ui.data.page import DataPage
    from workbench.ui.evaluate.page import EvaluatePage
    from workbench.ui.learn.page import LearnPage
    from workbench.ui.monitor.page import MonitorPage
    from workbench.ui.playground.page import PlaygroundPage
    from workbench.ui.queue.page import QueuePage

PAGES = {
    "setup": marked("Set up"),
    "monitor": marked("Monitor"),
    "compare": marked("Compare"),
    "evaluate": marked("Evaluate"),
    "playground": marked("Playground"),
    "data": marked("Data"),
    "learn": marked("Learn"),
    "queue": marked("Queue"),
}
_TITLE_BAR_HEIGHT = 24
Page = TypeVar("Page", bound=QWidget)


class Window(QMainWindow):
    """Each page is imported and built when it is first needed, so that the window opens fast."""

    def __init__(self, store: RunStore) -> None:
        super().__init__()
        self.setWindowTitle("RL Workbench")
        self._preferences = QSettings(str(data_folder() / "window.ini"), QSettings.Format.IniFormat)
        remembered = str(self._preferences.value("language"))
        self.language = remembered if remembered in LANGUAGES else system_language()
        speak(self.language)
        self.successor: Window | None = None
        """The window that took this one's place when the language was changed."""
        scheme = self._preferences.value("scheme")
        theme().choose(next((each for each in get_args(Scheme) if each == scheme), "system"))
        self.setWindowIcon(icon("workbench"))
        self.runs_model = RunsModel(store, self)
        self.sidebar = Sidebar({name: tr(title) for name, title in PAGES.items()}, self.language)
        self.sidebar.language_chosen.connect(self._reopen_in, Qt.ConnectionType.QueuedConnection)
        self.sidebar.chosen.connect(self.turn_to)
        self.notifier = Notifier(self, self.runs_model)
        self.notifier.run_requested.connect(self._come_forward)
        self.sidebar.notify.toggled.connect(self._choose_notifications)
        self.sidebar.notify.setChecked(self._preferences.value("notifications") not in ("false", False))
        self.runs_model.listed.connect(
            lambda: self.sidebar.show_training(bool(self.runs_model.active_groups()))
        )
        self._pages = QStackedWidget()
        self.setCentralWidget(holding(row(self.sidebar, (self._pages, 1), spacing=0)))
        self.setMinimumSize(1024, 600)
        self.resize(QSize(1280, 720))
        if isinstance(geometry := self._preferences.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        self.turn_to("setup")
        self._pages.setFocus()
        self.setAcceptDrops(True)
        self.runs_model.listed.connect(self._find_training)
        # Work that was left waiting, as by a restart, continues.
        in_thread(Queue(store.folder).keep_moving)

    @cached_property
    def setup(self) -> SetupPage:
        page = SetupPage(self.runs_model)
        # Monitor is built while the training process starts, so that it is ready for the first points.
        page.launching.connect(lambda: self.monitor)
        page.started.connect(self._watch_job)
        page.attention_needed.connect(lambda: self.turn_to("setup"))
        page.data_requested.connect(self._check_data)
        page.reward_requested.connect(self._try_reward)
        page.sweep_started.connect(self._watch_sweep)
        page.benchmark_started.connect(self._watch_benchmark)
        page.queue_requested.connect(lambda: self.turn_to("queue"))
        return self._add(page)

    @cached_property
    def monitor(self) -> "MonitorPage":
        from workbench.ui.monitor.page import MonitorPage

        page = MonitorPage(self.runs_model)
        page.setup_requested.connect(lambda: self.turn_to("setup"))
        page.compare_requested.connect(lambda run_ids: self._compare(run_ids, keep_others=True))
        page.cures_started.connect(self._compare)
        page.playground_requested.connect(self._try)
        page.evaluation_requested.connect(self._compare_with_start)
        page.clone_requested.connect(self._edit)
        return self._add(page)

    @cached_property
    def compare(self) -> "ComparePage":
        from workbench.ui.compare.page import ComparePage

        page = ComparePage(self.runs_model)
        page.setup_requested.connect(lambda: self.turn_to("setup"))
        page.monitor_requested.connect(self._watch)
        page.clone_requested.connect(self._edit)
        return self._add(page)

    @cached_property
    def data(self) -> "DataPage":
        from workbench.ui.data.page import DataPage

        page = DataPage(self.runs_model)
        page.use_requested.connect(self._use_data)
        return self._add(page)

    @cached_property
    def playground(self) -> "PlaygroundPage":
        from workbench.ui.playground.page import PlaygroundPage

        page = PlaygroundPage(self.runs_model)
        page.started.connect(self._watch_job)
        page.edit_requested.connect(self._edit)
        page.setup_requested.connect(lambda: self.turn_to("setup"))
        return self._add(page)

    @cached_property
    def evaluate(self) -> "EvaluatePage":
        from workbench.ui.evaluate.page import EvaluatePage

        page = EvaluatePage(self.runs_model)
        page.trial.use_requested.connect(self._use_data)
        page.models.blind_test_requested.connect(self._judge_blind)
        return self._add(page)

    @cached_property
    def learn(self) -> "LearnPage":
        from workbench.ui.learn.page import LearnPage

        page = LearnPage(self.runs_model)
        page.compare_requested.connect(self._compare)
        return self._add(page)

    @cached_property
    def queue(self) -> "QueuePage":
        from workbench.ui.queue.page import QueuePage

        page = QueuePage(self.runs_model)
        page.setup_requested.connect(lambda: self.turn_to("setup"))
        page.monitor_requested.connect(self._watch)
        page.sweep_requested.connect(self._watch_sweep)
        return self._add(page)

    def fit_screen(self) -> None:
        """On a small screen, its foot would be hidden, and Start with it."""
        room = self.screen().availableSize().shrunkBy(QMargins(0, _TITLE_BAR_HEIGHT, 0, 0))
        if not self.isMaximized() and self.size().boundedTo(room) != self.size():
            self.showMaximized()

    def current_page(self) -> QWidget | None:
        return self._pages.currentWidget()

    def turn_to(self, name: str) -> None:
        self._page_name = name
        page = getattr(self, name)
        if page is not self.current_page():
            # The focus goes to where it was on that page, or else to its top, from where Tab starts.
            rest = self.sidebar.buttons.get(name) if self.focusWidget() in self.sidebar.children() else None
            self._pages.setFocus()
            self._pages.setCurrentWidget(page)
            if (stop := rest or page.focusWidget()) and stop.isVisible():
                stop.setFocus()
        self.sidebar.show_current(name)

    def focusNextPrevChild(self, next: bool) -> bool:
        return move_focus(self, next)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        """An experiment file opens in Set up, and anything else is imported as logs."""
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if len(paths) == 1 and paths[0].suffix.lower() == ".toml":
            self.turn_to("setup")
            self.setup.open_file(paths[0])
        elif paths:
            self.turn_to("compare")
            self.compare.importer.import_paths(paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.successor and self.runs_model.active_groups() and not self._confirm_close():
            event.ignore()
            return
        self._preferences.setValue("geometry", self.saveGeometry())
        self._preferences.setValue("scheme", theme().scheme)
        for splitter in self.findChildren(QSplitter):
            if splitter.objectName() and splitter.testAttribute(Qt.WidgetAttribute.WA_Resized):
                self._preferences.setValue(f"splitters/{splitter.objectName()}", splitter.saveState())
        self._preferences.sync()
        self.runs_model.shut_down()
        for service in self.findChildren(Service):
            service.stop()
        event.accept()

    def _reopen_in(self, language: str) -> None:
        """Pages take their words as they are built, so a new window opens where this one stands."""
        if language == self.language:
            return
        self._preferences.setValue("language", language)
        self._preferences.setValue("geometry", self.saveGeometry())
        self._preferences.setValue("scheme", theme().scheme)
        self._preferences.sync()
        window = self.successor = Window(self.runs_model.store)
        window.runs_model.listed.disconnect(window._find_training)
        if self.setup.draft is not None:
            window.setup.edit(self.setup.draft)
        window.turn_to(self._page_name)
        window.show()
        self.close()

    def _choose_notifications(self, is_on: bool) -> None:
        self.notifier.is_on = is_on
        self._preferences.setValue("notifications", is_on)

    def _come_forward(self, run_id: str) -> None:
        self._watch(run_id)
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.activateWindow()

    def _confirm_close(self) -> bool:
        """Ask what is to become of the runs in training. Returns whether to close."""
        groups = self.runs_model.active_groups()
        names = "".join(f"\n• {group.name[:60]}" for group in groups[:8]) + "\n…" * (len(groups) > 8)
        advice = tr("Training can continue after the window closes. Stopping saves a checkpoint first.")
        box = message_box(self, tr("Still training:{names}", names=names), advice)
        leave = box.addButton(tr("Leave running"), QMessageBox.ButtonRole.AcceptRole)
        stop = box.addButton(tr("Stop training"), QMessageBox.ButtonRole.DestructiveRole)
        box.addButton(QMessageBox.StandardButton.Cancel)
        box.setDefaultButton(leave)
        box.exec()
        if box.clickedButton() is stop:
            # The queue first, or it would start the next job in the room that stopping makes.
            with suppress(InputError, OSError):
                Queue(self.runs_model.store.folder).cancel_all()
            self.runs_model.stop(groups)
        return box.clickedButton() in (leave, stop)

    def _add(self, page: Page) -> Page:
        self._pages.addWidget(page)
        for splitter in page.findChildren(QSplitter):
            if isinstance(state := self._preferences.value(f"splitters/{splitter.objectName()}"), QByteArray):
                splitter.restoreState(state)
        return page

    def _find_training(self) -> None:
        """On opening, go to whatever was left running."""
        self.runs_model.listed.disconnect(self._find_training)
        if self.runs_model.active_groups() and self.setup.draft is None:
            self.turn_to("monitor")

    def _watch(self, run_id: str, follow_job: bool = False) -> None:
        self.monitor.show_run(run_id, follow_job)
        self.turn_to("monitor")

    def _watch_job(self, job: Job) -> None:
        self._watch(job.runs[0].id, follow_job=True)

    def _watch_sweep(self, sweep_id: str) -> None:
        self.compare.show_sweep(sweep_id)
        self.turn_to("compare")

    def _watch_benchmark(self, sweep_id: str) -> None:
        self.compare.follow_benchmark(sweep_id)
        self.turn_to("compare")

    def _compare(self, run_ids: list[str], keep_others: bool = False) -> None:
        self.compare.show_runs(run_ids, keep_others)
        self.turn_to("compare")

    def _edit(self, draft: Draft) -> None:
        self.setup.edit(draft)
        self.turn_to("setup")

    def _check_data(self, document: Document) -> None:
        self.data.open_source(document)
        self.turn_to("data")

    def _use_data(self, choice: dict[str, Any]) -> None:
        settings = dict(choice)
        self._edit(Draft.for_data(self.setup.draft, settings.pop("kind"), settings))

    def _try_reward(self, document: Document) -> None:
        self.evaluate.open_reward(document)
        self.turn_to("evaluate")

    def _compare_with_start(self, run: Run) -> None:
        self.turn_to("evaluate")
        self.evaluate.compare_with_start(run)

    def _judge_blind(self, run: Run) -> None:
        self.playground.open_blind_test(run)
        self.turn_to("playground")

    def _try(self, run: Run) -> None:
        self.playground.open_run(run)
        self.turn_to("playground")
