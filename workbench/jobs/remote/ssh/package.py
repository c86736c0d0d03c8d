"""What a host needs of this installation: its code, laid out as a wheel is, and its list of libraries."""

import hashlib
import io
import re
import zipfile
from collections import defaultdict
from functools import cached_property
from importlib import metadata
from pathlib import Path

import workbench
from workbench.jobs.remote.host import files_of
from workbench.system.locations import APPLICATION, EXPERIMENTS, RESOURCES, START_SCRIPT

# The window, searches, imports and exports stay on this machine.
_ONLY_HERE = re.compile(r"pyside6.*|pyqtgraph|optuna|tensorboard|onnx.*|gguf", re.IGNORECASE)
_EXTRAS_ONLY_HERE = ("cluster", "lint", "test")
_EXTRA = re.compile(r"""extra == ['"](.+?)['"]""")


class Package:
    """The files are read from wherever they are, so a checkout, a wheel and a git install are all alike."""

    def __init__(self) -> None:
        code, shipped = Path(workbench.__file__).parent, RESOURCES.parent
        modules = [file for file in files_of(code) if not file.is_relative_to(code / "ui")]
        others = [*files_of(RESOURCES), *files_of(EXPERIMENTS), START_SCRIPT, shipped / "requirements.lock"]
        files = {f"workbench/{file.relative_to(code).as_posix()}": file for file in modules}
        files |= {f"workbench/shipped/{file.relative_to(shipped).as_posix()}": file for file in others}
        self._contents = {name: file.read_bytes() for name, file in sorted(files.items())}
        self._requirements = metadata.requires(APPLICATION) or []
        head = ["Metadata-Version: 2.1", f"Name: {APPLICATION}", f"Version: {workbench.__version__}"]
        described = "\n".join([*head, *(f"Requires-Dist: {each}" for each in self._requirements), ""])
        folder = f"rl_workbench-{workbench.__version__}.dist-info"
        self._contents |= {f"{folder}/METADATA": described.encode(), f"{folder}/INSTALLER": b"ssh"}

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256()
        for name, content in self._contents.items():
            digest.update(f"{name} {len(content)}\n".encode() + content)
        return digest.hexdigest()[:16]

    def archive(self) -> bytes:
        with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in self._contents.items():
                archive.writestr(name, content)
        return packed.getvalue()

    def required(self) -> list[str]:
        always = (each for each in self._requirements if not _EXTRA.search(each))
        return [each for each in always if not _ONLY_HERE.fullmatch(_name_of(each))]

    def optional(self) -> list[str]:
        """The libraries of the extras that are installed here, such as MuJoCo's."""
        extras = defaultdict(list)
        for each in self._requirements:
            if (extra := _EXTRA.search(each)) and extra[1] not in _EXTRAS_ONLY_HERE:
                extras[extra[1]].append(each.partition(";")[0].strip())
        return [each for wanted in extras.values() if all(map(_is_installed, wanted)) for each in wanted]


def _name_of(requirement: str) -> str:
    return re.split(r"[^\w.-]", requirement)[0]


def _is_installed(requirement: str) -> bool:
    return any(True for _ in metadata.distributions(name=_name_of(requirement)))
