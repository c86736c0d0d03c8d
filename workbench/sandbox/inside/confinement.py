"""What a process gives up before it runs anything: resources, system calls (seccomp) and files (Landlock)."""

import ctypes
import errno
import math
import os
import resource
import signal
import stat
import struct
import sys
from collections.abc import Sequence
from contextlib import suppress

from workbench.sandbox.inside.records import MEGABYTE, MOST_OUTPUT, Limits

# Enough to compute, import and use files. Nothing here starts or signals a process, opens a socket, or makes
# an object that outlives the process anywhere but in a folder.
_ALLOWED_CALLS = """
    read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 fsync fdatasync ftruncate
    open openat stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat
    getdents64 getcwd chdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    brk mmap munmap mremap mprotect futex getrandom exit exit_group restart_syscall
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack
    clock_gettime clock_getres gettimeofday time times getrusage nanosleep clock_nanosleep
    select pselect6 poll ppoll sched_yield getpid gettid getuid geteuid getgid getegid getrlimit
"""
# A call, the place of one of its arguments, and the values that this may have.
_ALLOWED_WITH = (
    ("fcntl", 1, (0, 1, 2, 3, 1030)),  # duplicating and flags, but not sending signals
    ("prlimit64", 2, (0,)),  # reading a limit
)
_ALLOW, _REFUSE, _EQUALS = 0x7FFF0000, 0x00050000 | errno.EACCES, 4
_SET_DEATH_SIGNAL, _SET_DUMPABLE, _SET_SECCOMP, _NO_NEW_PRIVILEGES = 1, 4, 22, 38

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_WRITE_FILE, _READ_FILE, _READ_FOLDER, _EVERY_ACCESS = 1 << 1, 1 << 2, 1 << 3, (1 << 15) - 1

_libc = ctypes.CDLL(None, use_errno=True)


class Confinement:
    """Prepared once by the server, and entered by each of its children."""

    def __init__(self, limits: Limits) -> None:
        self._limits, self._server = limits, os.getpid()
        self._filter = _compile_filter()
        self._ruleset: int | None = None

    @property
    def filters_calls(self) -> bool:
        return self._filter is not None

    def restrict_files(self, readable: Sequence[str], folder: str) -> None:
        """Raises OSError before Landlock's third version, which cannot keep a file from being emptied."""
        self._ruleset = _call("syscall", _CREATE_RULESET, struct.pack("Q", _EVERY_ACCESS), 8, 0)
        rules = dict.fromkeys(filter(os.path.exists, readable), _READ_FILE | _READ_FOLDER)
        for path, access in (rules | {os.devnull: _READ_FILE | _WRITE_FILE, folder: _EVERY_ACCESS}).items():
            handle = os.open(path, os.O_PATH)
            wanted = access if stat.S_ISDIR(os.fstat(handle).st_mode) else access & ~_READ_FOLDER
            _call("syscall", _ADD_RULE, self._ruleset, 1, struct.pack("=Qi", wanted, handle), 0)
            os.close(handle)

    def follow_server(self) -> None:
        """Be killed when the server is."""
        if sys.platform == "linux":
            _call("prctl", _SET_DEATH_SIGNAL, signal.SIGKILL, 0, 0, 0)
        if os.getppid() != self._server:
            os._exit(1)

    def enter(self, kept_files: Sequence[int]) -> None:
        if sys.platform == "linux":
            _call("prctl", _SET_DUMPABLE, 0, 0, 0, 0)
            _call("prctl", _NO_NEW_PRIVILEGES, 1, 0, 0, 0)
        if self._ruleset is not None:
            _call("syscall", _RESTRICT_SELF, self._ruleset, 0)
        for below, above in zip([2, *sorted(kept_files)], [*sorted(kept_files), 2**16], strict=True):
            os.closerange(below + 1, above)
        for limit, value in (
            (resource.RLIMIT_CPU, math.ceil(self._limits.seconds) + 1),  # in case the timer is ignored
            (resource.RLIMIT_AS, self._limits.megabytes * MEGABYTE),
            (resource.RLIMIT_FSIZE, MOST_OUTPUT),
            (resource.RLIMIT_NOFILE, 64),
            (resource.RLIMIT_NPROC, 0),
            (resource.RLIMIT_CORE, 0),
        ):
            with suppress(ValueError):  # a lower limit is in force, or this is memory on macOS
                resource.setrlimit(limit, (value, value))
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_PROF, self._limits.seconds)
        if self._filter is not None:
            program = struct.pack("HP", len(self._filter) // 8, ctypes.addressof(self._filter))
            _call("prctl", _SET_SECCOMP, 2, program, 0, 0)


def _call(name: str, *arguments: int | bytes) -> int:
    result = getattr(_libc, name)(*(ctypes.c_long(a) if isinstance(a, int) else a for a in arguments))
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return int(result)


def _compile_filter() -> ctypes.Array[ctypes.c_char] | None:
    """The filter as the kernel takes it. libseccomp knows each processor's numbers for the calls."""
    try:
        library = ctypes.CDLL("libseccomp.so.2")
    except OSError:
        return None
    if library.seccomp_api_get() < 2:
        return None  # the kernel has no filters
    library.seccomp_init.restype = ctypes.c_void_p
    context = ctypes.c_void_p(library.seccomp_init(_REFUSE))
    rules = [(name, b"") for name in _ALLOWED_CALLS.split()]
    for name, place, values in _ALLOWED_WITH:
        rules += [(name, struct.pack("IIQQ", place, _EQUALS, value, 0)) for value in values]
    for name, condition in rules:
        if (number := library.seccomp_syscall_resolve_name(name.encode())) >= 0:
            library.seccomp_rule_add_array(context, _ALLOW, number, bool(condition), condition)
    with os.fdopen(os.memfd_create("filter"), "rb") as file:
        if library.seccomp_export_bpf(context, file.fileno()):
            return None
        file.seek(0)
        code = file.read()
    return ctypes.create_string_buffer(code, len(code))
