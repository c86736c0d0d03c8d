"""The entry point of our child processes: `python -m workbench.system.child MODE MODULE:FUNCTION ...`."""

import gc
import os
import signal
import sys
import time
import traceback
from pkgutil import resolve_name

from workbench.system.processes import (
    Failure,
    Message,
    allow_many_open_files,
    channel_to_parent,
    describe_error,
    open_missing_streams,
    send_to_parent,
)

if __name__ == "__main__":
    # At Python's own threshold, collecting garbage takes a third of the time of importing transformers.
    gc.set_threshold(10_000)
    open_missing_streams()
    allow_many_open_files()
    _, mode, target, *arguments = sys.argv
    if mode == "attached":
        channel_to_parent()  # Before the target is imported, because an import may print.
    elif sys.platform != "win32":
        signal.signal(signal.SIGHUP, signal.SIG_IGN)  # Outlive a closed terminal.
    try:
        resolve_name(target)(*arguments)
    except Exception as error:
        if mode != "attached":
            raise
        try:
            traceback.print_exc()
            send_to_parent(Message("failed", Failure(time.time(), describe_error(error))))
        finally:
            os._exit(1)  # A library's threads may never end.
