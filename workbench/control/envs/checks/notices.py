"""Telling the user of a fault once, however many copies of the environment meet it."""

from workbench.training.protocol import Context


def notify_once(context: Context, notice: str) -> None:
    """A notice's first sentence names the fault. What follows, such as the value, may differ each time."""
    told = context.run.stored_record().notices if context.run else []
    if not any(each.partition(". ")[0] == notice.partition(". ")[0] for each in told):
        context.notify(notice)
