"""The wheels that are carried to the server, at their locked versions."""

import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from zipfile import ZipFile

from start import LOCK, ROOT

CARRIED = ROOT / ".borrowed-gpu"
MOST_BYTES = 64 * 2**20
"""With the project's own files."""

# The server is taken to have torch, numba, pytest, hypothesis, tokenizers and the usual scientific libraries.
PACKAGES = (
    *(
        "transformers",
        "huggingface-hub",
        "httpx2",
        "httpcore2",
        "truststore",
        "kernels",
        "accelerate",
        "peft",
    ),
    *("trl", "datasets", "dill", "multiprocess", "xxhash", "bm25s"),
    *("pydantic", "pydantic-core", "annotated-types", "typing-inspection", "typing-extensions"),
    *("gymnasium", "farama-notifications", "box2d", "pygame-ce"),
    *("tomlkit", "orjson", "platformdirs", "google-crc32c"),
)
ABSENT = (
    *("PySide6", "pyqtgraph", "pytestqt", "math_verify", "chardet", "optuna", "openpyxl", "ray", "gguf"),
    *("onnx", "onnxruntime", "onnxscript", "bitsandbytes", "stable_baselines3", "sb3_contrib"),
    *("mujoco", "ale_py", "minigrid", "highway_env", "pettingzoo", "pyspiel", "rliable"),
)
"""Modules that the server need not have. The tests on the pretend device run with these blocked."""
_PLATFORMS = ("manylinux2014_x86_64", *(f"manylinux_2_{glibc}_x86_64" for glibc in range(17, 29)))


def pack(folder: Path, python: str, also: Sequence[str]) -> int:
    shutil.rmtree(wheels := folder / "wheels", ignore_errors=True)
    command = [
        *(sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check"),
        *("--no-deps", "--only-binary=:all:", f"--python-version={python}"),
        *(f"--platform={platform}" for platform in _PLATFORMS),
        *("--constraint", LOCK.name, "--dest", str(wheels), *PACKAGES, *also),
    ]
    if subprocess.run(command, cwd=ROOT).returncode:
        print("pip could not fetch the wheels; its message is above.", file=sys.stderr)
        return 1
    tracked = subprocess.run(
        ["git", "ls-files", "-z"], cwd=ROOT, capture_output=True, encoding="utf-8"
    ).stdout
    files = [*wheels.iterdir(), *(ROOT / name for name in tracked.split("\0"))]
    size = sum(file.stat().st_size for file in files if file.is_file())
    print(f"The project and the wheels in {wheels} take {size / 2**20:.0f} MiB.")
    print("Copy both to the server, and there run: python3 -m tools.borrowed_gpu run")
    if size > MOST_BYTES:
        print(f"That is more than the {MOST_BYTES // 2**20} MiB that some servers take.", file=sys.stderr)
    return int(size > MOST_BYTES and not also)


def unpack(folder: Path, site: Path) -> None:
    """Into a folder for PYTHONPATH, so that nothing on the server changes."""
    if not (wheels := sorted((folder / "wheels").glob("*.whl"))):
        sys.exit(f"{folder} has no wheels. Where there is a network, run: python -m tools.borrowed_gpu pack")
    for wheel in wheels:
        if (
            "-cp3" in wheel.name
            and f"-cp3{sys.version_info.minor}-" not in wheel.name
            and "-abi3-" not in wheel.name
        ):
            sys.exit(
                f"{wheel.name} is for another Python. Pack again with --python 3.{sys.version_info.minor}."
            )
        with ZipFile(wheel) as archive:
            archive.extractall(site)
    # The project asks its own installation where it came from.
    (information := site / "rl_workbench-0.dist-info").mkdir()
    (information / "METADATA").write_text("Metadata-Version: 2.1\nName: rl-workbench\nVersion: 0\n", "utf-8")
