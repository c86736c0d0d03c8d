"""What the form offers for a setting that names an environment, model, dataset, run or device."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from workbench.data.starter.sets import BLANK_MODELS, STARTER_SETS
from workbench.experiment.control.settings import NETWORKS
from workbench.experiment.control.wrappers import COMMON_WRAPPERS
from workbench.experiment.games import alphazero
from workbench.experiment.games.experiment import GAMES
from workbench.experiment.settings import CODE_PICKERS, Description, Picker
from workbench.jobs.remote.ssh.addresses import Address, list_hosts
from workbench.system.errors import InputError
from workbench.system.plugins import installed
from workbench.system.translation import tr
from workbench.ui.background.calls import Service
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.widgets.status import run_title


class Sources(QObject):
    changed = Signal()
    hosts_changed = Signal()

    def __init__(self, page: QWidget, runs_model: RunsModel) -> None:
        super().__init__(page)
        self._page, self._runs_model, self._service = page, runs_model, Service(self)
        self._environments: list[str] = []
        self.devices: dict[str, str] = {}
        self._asked = False
        self._hosts: dict[str, Address] = {}
        self._host: str | None = None
        self._read_hosts()
        page.installEventFilter(self)

    def eventFilter(self, page: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._read_hosts()
        return False

    @property
    def has_hosts(self) -> bool:
        return bool(self._hosts)

    def use_host(self, name: str | None) -> None:
        """Offer the devices that this host had when it last answered, in place of this machine's."""
        if name != self._host:
            self._host = name
            self.changed.emit()

    def _read_hosts(self) -> None:
        with suppress(InputError):  # The Queue page says what is wrong with the list.
            if (hosts := {address.name: address for address in list_hosts()}) != self._hosts:
                self._hosts = hosts
                self.changed.emit()
                self.hosts_changed.emit()

    def discover(self) -> None:
        """Ask what this machine has. It takes Gymnasium and torch, so the answers come later."""
        if not self._asked:
            self._asked = True
            self._service.call("workbench.control.envs.inspection:list_environments").done.connect(
                self._take_environments
            )
            self._service.call("workbench.training.devices:describe_devices").done.connect(self._take_devices)

    def choices(self, picker: Picker, kind: str) -> dict[Any, str]:
        """Each value, with its label."""
        match picker:
            case "environment":
                return {name: name for name in self._environments}
            case "game":
                return {name: name for name in GAMES}
            case "wrapper":
                return {name: name for name in COMMON_WRAPPERS}
            case "network":
                return {name: name for name in (alphazero.NETWORKS if kind == "game" else NETWORKS)}
            case "device":
                host = self._hosts.get(self._host or "")
                devices = host.devices if host else self.devices
                return {"auto": tr("Automatic")} | (devices or {"cpu": tr("CPU")})
            case "host":
                return {None: tr("This machine")} | {name: name for name in self._hosts}
            case "dataset":
                return {name: name for name in ("starter", *STARTER_SETS)}
            case "model":
                return {name: name for name in ("starter", *BLANK_MODELS)} | self._runs(kind)
            case "run":
                return self._runs(kind)
            case "function":
                return {target: name for name, target in installed("rewards").items()}
        return {}

    def browser(self, description: Description) -> Callable[[str], str | None] | None:
        picker = description.picker
        if description.name == "documents":
            return self._pick_file_or_folder
        if picker == "model":
            return self._pick_model
        if picker in CODE_PICKERS:
            examples = {"environment": "MyEnv", "function": "reward", "game": "env"}
            return partial(self._pick_code, examples.get(str(picker), "MyClass"))
        return partial(self._pick_file, tr("All files (*)")) if picker in ("dataset", "run") else None

    def _runs(self, kind: str) -> dict[str, str]:
        return {
            id: run_title(entry)
            for id, entry in self._runs_model.entries.items()
            if entry.record.kind == kind
            and entry.record.status in ("finished", "stopped")
            and entry.record.step
        }

    def _pick_file(self, kinds: str, current: str) -> str | None:
        folder = str(Path(current).parent)
        return QFileDialog.getOpenFileName(self._page, tr("Choose a file"), folder, kinds)[0] or None

    def _pick_file_or_folder(self, current: str) -> str | None:
        """No system's dialog takes both."""
        menu = QMenu(self._page)
        file, folder = menu.addAction(tr("A file…")), menu.addAction(tr("A folder…"))
        chosen = menu.exec(QCursor.pos())
        menu.deleteLater()
        if chosen is folder:
            return QFileDialog.getExistingDirectory(self._page, tr("Choose a folder"), current) or None
        return self._pick_file(tr("All files (*)"), current) if chosen is file else None

    def _pick_code(self, example: str, current: str) -> str | None:
        file = self._pick_file(tr("Python files (*.py)"), current.rpartition(":")[0])
        return file and f"{file}:{current.rpartition(':')[2] if ':' in current else example}"

    def _pick_model(self, current: str) -> str | None:
        from workbench.ui.models.picker import pick_model

        return pick_model(self._page, self._runs_model, current)

    def _take_environments(self, names: list[str]) -> None:
        self._environments = names
        self.changed.emit()

    def _take_devices(self, devices: dict[str, str]) -> None:
        self._service.stop()
        self.devices = devices
        self.changed.emit()
