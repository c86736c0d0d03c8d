"""Compiling kernels, and their cache."""

import pytest

from workbench.control.compiled.kernels import compiling, kernel


def double(number: int) -> int:
    return 2 * number


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("WORKBENCH_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def load():
    """What the kernel makes of 21, and whether compiling it was shown."""
    shown = []
    with compiling(lambda activity, done: shown.append(activity)):
        return kernel(double)(21), bool(shown)


def test_only_the_first_use_compiles_and_shows_it(cache):
    assert [load(), load()] == [(42, True), (42, False)]


def test_a_kernel_runs_when_the_cache_cannot_be_written(cache):
    cache.write_text("A file is in the folder's place.")
    assert [load(), load()] == [(42, True), (42, True)]


def test_a_kernel_runs_when_its_cached_file_is_damaged(cache):
    load()
    (file,) = cache.rglob("*.nbc")
    file.write_bytes(file.read_bytes()[:100])
    assert load() == (42, True)
