"""The first Python on a host: it unpacks the code, unless that is there already, and hands over to it.

Its source arrives on standard input, followed by the request. The arguments are the Pythons to consider.
"""

import io
import json
import shutil
import sys
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path


def say(kind: str, text: str = "") -> None:
    """The connection may have gone, which is no reason to leave an installation half done."""
    with suppress(OSError):
        print(f"\nrl-workbench {kind} {' '.join(text.split())}", flush=True)


def unpack(archive: bytes, code: Path) -> None:
    """It appears whole or not at all, however many connections do this at once."""
    code.parents[1].mkdir(mode=0o700, parents=True, exist_ok=True)
    code.parent.mkdir(exist_ok=True)
    draft = Path(tempfile.mkdtemp(prefix=".", dir=code.parent))
    try:
        zipfile.ZipFile(io.BytesIO(archive)).extractall(draft)
        draft.rename(code)
    except OSError:
        if not code.is_dir():
            raise
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def main() -> None:
    request = json.loads(sys.stdin.buffer.readline())
    folder = Path.home() / Path(request["folder"]).expanduser()
    code = folder / "code" / request["digest"]
    try:
        if not code.is_dir():
            say("send")
            unpack(sys.stdin.buffer.read(int(sys.stdin.buffer.readline())), code)
        sys.path.insert(0, str(code))
        from workbench.jobs.remote.ssh.there.installer import Installer

        Installer(folder, code, sys.argv[1:], **request["wishes"]).start_server()
    except OSError as error:
        say("unwritable", f"{folder}: {error.strerror}")


if __name__ == "__main__":
    main()
