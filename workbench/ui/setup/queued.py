"""What Set up says when a job has to wait in the queue."""

from functools import partial

from PySide6.QtCore import QTimer, Signal

from workbench.jobs.queue.status import describe_wait
from workbench.jobs.supervisor import Job
from workbench.system.errors import InputError
from workbench.system.translation import tr
from workbench.ui.background.calls import in_thread
from workbench.ui.widgets.basic import Banner, Button


class QueuedBanner(Banner):
    queue_requested = Signal()
    watch_requested = Signal(object)
    """Carries the Job."""

    def __init__(self) -> None:
        tip = tr("Train it on this machine now, even if the machine is busy")
        now = Button(tr("Start now"), self._start_now, role="quiet", tip=tip)
        queue = Button(tr("Show the queue"), lambda: self.queue_requested.emit(), role="quiet")
        super().__init__(now, Button(tr("Watch it"), self._watch, role="quiet"), queue)
        self._now = now
        self._job: Job | None = None
        self._timer = QTimer(self, interval=1000)
        self._timer.timeout.connect(self._check_wait)

    def show_job(self, job: Job) -> None:
        self._job = job
        self.say(tr("It is in the queue."))
        self._now.show()
        self._timer.start()
        self._check_wait()

    def _check_wait(self) -> None:
        if self.isHidden():
            self._timer.stop()
        elif self._job and self.isVisible():
            in_thread(partial(describe_wait, self._job.runs[-1])).done.connect(self._show_wait)

    def _show_wait(self, wait: str) -> None:
        if not self.isHidden():
            self.say(f"{wait}." if wait else tr("It has left the queue."))
            self._now.setVisible(bool(wait))

    def _start_now(self) -> None:
        if self._job:
            call = in_thread(partial(self._job.queue.start_now, self._job.queue_entry))
            call.done.connect(self._watch)
            call.failed.connect(self._complain)

    def _watch(self) -> None:
        self.hide()
        self.watch_requested.emit(self._job)

    def _complain(self, error: InputError) -> None:
        self._timer.stop()
        self.show_error(error)
