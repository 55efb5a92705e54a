"""Granian, set for a small machine."""

import errno
import gc
import multiprocessing
import signal
import socket
import sys
import time
from collections.abc import Callable
from functools import partial
from http.client import HTTPConnection, HTTPException
from typing import Any

from django.core.management import CommandError
from django.db import connections
from django.urls import get_resolver
from granian.constants import HTTPModes, Interfaces
from granian.http import HTTP1Settings
from granian.log import LogLevels
from granian.server import MPServer

from kh_site import memory
from kh_site.serving import sockets
from kh_site.serving.processes import end_with_parent

#: For each worker. A browser with a scene open keeps one, and a core serves over a thousand.
CONNECTIONS = 2048
#: For each connection, and so the most that a request's address and headers may come to.
BUFFER_BYTES = 2**16
#: Beside long work, a page waits this long for the interpreter after each row. Python's is 0.005.
SWITCH_SECONDS = 0.0005
SECONDS_TO_FINISH = 8  # Docker waits for ten
#: Granian's lines go through the site's own handler.
LOGS: dict[str, Any] = {"incremental": True, "handlers": {}, "loggers": {"_granian": {}}}


def free_address(host: str, port: int) -> tuple[str, int]:
    """The IP address and port to listen on. Granian itself would share a busy port in silence."""
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda each: each[0])  # IPv4, if it has both
        with socket.create_server((str(address[0]), port), family=family) as probe:
            return str(address[0]), probe.getsockname()[1]
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise CommandError(
                f"Port {port} is in use. Stop what is using it, or choose another with --port."
            ) from None
        raise CommandError(f"Cannot listen on {host}, port {port}: {error}") from None


class Server(MPServer):
    def __init__(
        self, ip: str, port: int, *, workers: int, threads: int, on_ready: Callable[[], None]
    ) -> None:
        super().__init__(
            "kh_site.wsgi",
            address=ip,
            port=port,
            interface=Interfaces.ASGINL,
            http=HTTPModes.http1,
            http1_settings=HTTP1Settings(max_buffer_size=BUFFER_BYTES),
            websockets=False,
            workers=workers,
            backpressure=CONNECTIONS,
            workers_kill_timeout=SECONDS_TO_FINISH,
            log_level=LogLevels.error,
            log_dictconfig=LOGS,
        )
        self.threads, self.on_ready = threads, on_ready

    def run(self) -> None:
        # Never forked: a fork copies the locks that threads hold, and macOS cannot fork at all.
        multiprocessing.set_start_method("spawn", force=True)
        connections.close_all()
        sockets.allow_open_files(4 * CONNECTIONS)
        self.serve(target_loader=partial(_start_worker, self.threads), wrap_loader=False)

    def startup(self, spawn_target: Any, target_loader: Any) -> None:
        # Granian would reload when its terminal closes. Under `nohup` it must do nothing.
        is_ignored = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
        super().startup(spawn_target, target_loader)  # type: ignore[no-untyped-call]
        signal.signal(
            signal.SIGHUP, signal.SIG_IGN if is_ignored else self.signal_handler_interrupt
        )
        while not self.main_loop_interrupt.is_set():
            if self._answers():
                return self.on_ready()
            time.sleep(0.05)
        return None

    def _answers(self) -> bool:
        ip = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.bind_addr, self.bind_addr)
        probe = HTTPConnection(ip, self.bind_port, timeout=1)
        try:
            probe.request("HEAD", "/static/icon.svg", headers={"Host": "localhost"})
            return bool(probe.getresponse())
        except (OSError, HTTPException):
            return False
        finally:
            probe.close()


def _start_worker(threads: int) -> Callable[..., Any]:
    """Runs in a new interpreter, where nothing may import a model before Django is set up."""
    # The main process decides what a closed terminal means, and stops its workers if it must.
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    end_with_parent()
    memory.keep_little()
    sys.setswitchinterval(SWITCH_SECONDS)
    from kh_site.wsgi import application

    get_resolver().url_patterns  # noqa: B018 (imports every view)
    from kh_site.jobs import embedded
    from kh_site.serving.gateway import Gateway

    gc.freeze()  # or a full collection would walk every module, and stop all pages meanwhile
    embedded.start()
    return Gateway(application, threads=threads)
