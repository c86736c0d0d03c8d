"""A real sshd on loopback, with its own keys, config, known_hosts and home folder.

The tests own the port, and start `sshd -i` for each connection, as inetd does. So no other process can take
the port, and a test can drop the connections as a lost network would.
"""

import os
import shutil
import socket
import subprocess
import threading
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tests.support.queueing import processes_of
from workbench.system.processes import kill_tree


def make_key(path):
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", path], check=True)
    return path.with_name(f"{path.name}.pub").read_text().strip()


def quoted(text):
    """As ssh's config files read it."""
    return '"' + str(text).replace("\\", "\\\\").replace('"', '\\"') + '"'


class LocalSshd:
    def __init__(self, folder):
        self._program = shutil.which("sshd", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
        if os.name == "nt" or not (self._program and shutil.which("ssh")):
            pytest.skip("there is no OpenSSH server here; install openssh-server")
        if os.geteuid() == 0:
            with suppress(OSError):  # Root's sshd confines itself to this, which its service makes otherwise.
                Path("/run/sshd").mkdir(mode=0o755, exist_ok=True)
        self._files, self.home = folder, folder / 'ada\'s "home" $HOME'
        self.home.mkdir()
        self.folder = self.home / ".rl-workbench"
        """Where RL Workbench keeps its files there."""
        self.is_up, self.logins, self.variables, self.options = True, 0, {}, []
        self._connections = []
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self.host_key = make_key(folder / "host_key")
        make_key(folder / "key")
        self.config = self.write_config(folder / "ssh config's")
        threading.Thread(target=self._accept, daemon=True).start()

    def write_config(self, path, host_key=None, key=None):
        """A client's config, in which `box` is this server, and `behind` is too, by way of `box`."""
        known_hosts = path.with_name(f"{path.name} hosts")
        trusted = self.host_key if host_key is None else host_key
        known_hosts.write_text(trusted and f"[127.0.0.1]:{self.port} {trusted}\n")
        path.write_text(
            f"Host behind\n ProxyJump box\nHost *\n HostName 127.0.0.1\n Port {self.port}\n"
            f" User {psutil.Process().username()}\n IdentityFile {quoted(key or self._files / 'key')}\n"
            f" IdentitiesOnly yes\n IdentityAgent none\n UserKnownHostsFile {quoted(known_hosts)}\n"
            " GlobalKnownHostsFile /dev/null\n KexAlgorithms curve25519-sha256\n"
        )
        return path

    def drop(self):
        """Cut every connection, and take no more until `is_up` is set again."""
        self.is_up = False
        for connection, _ in self._connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def kill_sessions(self):
        """Kill all that the open connections have started, but for the jobs, which have left them."""
        for _, server in self._connections:
            if server.poll() is None:
                kill_tree(server.pid)

    def processes(self, word=""):
        """Those that work on its files."""
        found = []
        for process in processes_of(self.home):
            with suppress(psutil.Error):
                found += [process] * any(word in argument for argument in process.cmdline())
        return found

    def close(self):
        self.kill_sessions()
        self.drop()
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        for process in self.processes():
            kill_tree(process.pid)
        for _, server in self._connections:
            server.kill()
            server.wait()

    def _accept(self):
        with suppress(OSError):
            while True:
                connection, _ = self._listener.accept()
                if not self.is_up:
                    connection.close()
                    continue
                self.logins += 1
                server = subprocess.Popen(self._command(), stdin=connection, stdout=connection)
                self._connections.append((connection, server))
                threading.Thread(target=self._close_after, args=(connection, server), daemon=True).start()

    def _close_after(self, connection, server):
        server.wait()
        connection.close()

    def _command(self):
        variables = {"HOME": self.home, "OMP_NUM_THREADS": 1, **self.variables}
        options = [
            *(
                f"HostKey {quoted(self._files / 'host_key')}",
                f"AuthorizedKeysFile {quoted(self._files / 'key.pub')}",
            ),
            *("StrictModes no", "UsePAM no", "AuthenticationMethods publickey", "LoginGraceTime 0"),
            f"PermitOpen 127.0.0.1:{self.port}",
            "SetEnv " + " ".join(quoted(f"{name}={value}") for name, value in variables.items()),
            *self.options,
        ]
        words = [word for option in options for word in ("-o", option)]
        return [self._program, "-i", "-f", os.devnull, "-E", self._files / "sshd.log", *words]
