"""What Set up says when a job has to wait for its turn."""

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
        now = Button(tr("Start now"), role="quiet", tip=tr("Train it on this machine, however busy that is"))
        watch, queue = Button(tr("Watch it"), role="quiet"), Button(tr("Show the queue"), role="quiet")
        super().__init__(now, watch, queue)
        self._now = now
        self._job: Job | None = None
        now.clicked.connect(self._start_now)
        watch.clicked.connect(self._watch)
        queue.clicked.connect(self.queue_requested)
        self._timer = QTimer(self, interval=1000)
        self._timer.timeout.connect(self._look)

    def show_job(self, job: Job) -> None:
        self._job = job
        self.say(tr("It is in the queue."))
        self._now.show()
        self._timer.start()
        self._look()

    def _look(self) -> None:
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
        self.say(str(error), "danger")
