"""Finding out, before Qt aborts over it, that Linux lacks a display or one of Qt's system libraries."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

from workbench.system.errors import InputError

# Where a package's name is not simply the library's with its version, as in libxcb-cursor0.
_DEBIAN_NAMES = {"libglib-2.0.so.0": "libglib2.0-0", "libgthread-2.0.so.0": "libglib2.0-0"}
_PLUGINS = {"xcb": "libqxcb.so", "offscreen": "libqoffscreen.so", "wayland": "libqwayland*.so"}


def check_desktop() -> None:
    if sys.platform != "linux":
        return
    platform = os.environ.get("QT_QPA_PLATFORM", "").partition(":")[0]
    if not platform and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise InputError(
            "There is no display for the window: neither DISPLAY nor WAYLAND_DISPLAY is set. Run this from a "
            "desktop, or connect with `ssh -X`. Training needs no display: try `workbench run cartpole-ppo`."
        )
    if missing := missing_libraries(platform or ("wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb")):
        raise InputError(
            f"Qt needs system libraries that are missing: {', '.join(missing)}. {advice(missing)}"
        )


def missing_libraries(platform: str) -> list[str]:
    spec = find_spec("PySide6")
    if spec is None or spec.origin is None or not shutil.which("ldd"):
        return []
    qt = Path(spec.origin).parent / "Qt"
    files = [
        *qt.glob("lib/libQt6Widgets.so.6"),
        *qt.glob(f"plugins/platforms/{_PLUGINS.get(platform, 'none')}"),
    ]
    listing = subprocess.run(
        ["ldd", *files], capture_output=True, text=True, env=os.environ | {"LC_ALL": "C"}
    )
    return sorted(set(re.findall(r"(\S+) => not found", listing.stdout)))


def advice(libraries: Iterable[str]) -> str:
    if shutil.which("apt-get"):
        return "Install them with: sudo apt-get install " + " ".join(
            dict.fromkeys(map(debian_package, libraries))
        )
    if shutil.which("dnf") or shutil.which("zypper"):
        tool = "dnf" if shutil.which("dnf") else "zypper"
        return f"Install them with: sudo {tool} install " + " ".join(
            f"'{name}()(64bit)'" for name in libraries
        )
    return "Install the packages that hold them; on Arch Linux, `pacman -F NAME` finds each."


def debian_package(library: str) -> str:
    name, _, version = library.lower().partition(".so.")
    return _DEBIAN_NAMES.get(library) or f"{name}{'-' if name[-1].isdigit() else ''}{version}"


if __name__ == "__main__":
    try:
        check_desktop()
    except InputError as error:
        sys.exit(f"error: {error}")
