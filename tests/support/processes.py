"""Programs that a test starts and ends."""

import os
import signal
import socket
import subprocess
import time
from contextlib import suppress

PATIENCE = 180  # seconds; only a failing test waits so long

# Under `nohup` or `&` these are ignored, which a child would inherit. A handler it does not.
for _number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT):
    if signal.getsignal(_number) == signal.SIG_IGN:
        signal.signal(_number, lambda *_: None)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return found


class Process:
    """A program in a process group of its own, with its output in a file."""

    def __init__(self, command, log, **options):
        self.log, self.name = log, " ".join(map(str, command))
        with log.open("w") as output:
            self.popen = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
                **options,
            )

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.kill()

    @property
    def output(self):
        return self.log.read_text()

    def wait_until(self, condition, what):
        def check():
            found = condition()
            assert found or self.popen.poll() is None, f"{self.name} ended:\n{self.output}"
            return found

        return wait_until(check, what)

    def wait_to_say(self, words):
        self.wait_until(lambda: words in self.output, repr(words))

    def stop(self, how=signal.SIGTERM):
        """Ask it to end, and return its exit status."""
        self.popen.send_signal(how)
        return self.popen.wait(PATIENCE)

    def kill(self):
        """SIGKILL, for it and all its children at once."""
        if self.popen.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self.popen.pid, signal.SIGKILL)
        self.popen.wait()
