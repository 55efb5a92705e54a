"""Runs the model in a process of its own, for as long as there is work.

So no web worker holds its memory, and a crash in it stops no page.
"""

import json
import os
import subprocess
import sys
import threading
from base64 import b64decode, b64encode
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from acts.meaning.installed import Model, ModelError

COMMAND = [sys.executable, "-P", "-m", "acts.meaning.worker"]
ENVIRONMENT = {
    # Otherwise onnxruntime reports on its use to its maker.
    "ORT_DISABLE_TELEMETRY": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
}
SECONDS_TO_ANSWER = 120
#: How many of the nearest entries an order keeps.
NEAREST = 60


class ModelProcess:
    """It starts when it is first asked something. Use it with `contextlib.closing`."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._child: subprocess.Popen[str] | None = None
        self._held: list[int] = []

    def embed(self, texts: Sequence[str]) -> list[bytes]:
        return [b64decode(each) for each in self._ask("embed", texts=texts)]

    def hold(self, vectors: Iterable[tuple[int, bytes | memoryview]]) -> None:
        """Give it the entries to choose from, each with its id."""
        packed = {entry: b64encode(vector).decode() for entry, vector in vectors}
        self._held = list(packed)
        if packed:
            self._ask("hold", vectors=list(packed.values()))

    def nearest_entries(self, views: list[list[str]]) -> dict[int, float]:
        if not (views and self._held):
            return {}
        found = self._ask("score", views=views, names=None, most=NEAREST)
        return {self._held[place]: score for place, score in found}

    def nearness_of(self, names: Sequence[str], views: list[list[str]]) -> dict[str, float]:
        if not (views and names):
            return {}
        found = self._ask("score", views=views, names=names, most=len(names))
        return {names[place]: score for place, score in found}

    def close(self) -> None:
        if child := self._child:
            self._child = None
            child.kill()
            with suppress(OSError):
                child.__exit__(None, None, None)
            child.wait()

    def _ask(self, method: str, **arguments: object) -> Any:
        if self._child is None:
            self._start()
        return self._exchange(json.dumps([method, arguments]) + "\n")

    def _start(self) -> None:
        paths = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH", "")]
        try:
            self._child = subprocess.Popen(
                [*COMMAND, str(self.model.weights), str(self.model.tokenizer)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                encoding="ascii",
                env=os.environ | ENVIRONMENT | {"PYTHONPATH": os.pathsep.join(filter(None, paths))},
            )
        except OSError as error:
            raise ModelError(f"The model’s process could not start: {error.strerror}.") from None
        self._exchange("")

    def _exchange(self, line: str) -> Any:
        child = self._child
        assert child and child.stdin and child.stdout  # noqa: PT018
        watch = threading.Timer(SECONDS_TO_ANSWER, child.kill)
        watch.daemon = True
        watch.start()
        try:
            child.stdin.write(line)
            child.stdin.flush()
            reply = json.loads(child.stdout.readline())
        except (OSError, ValueError):
            reply = {"error": "The model’s process stopped, or took too long. Is memory short?"}
        finally:
            watch.cancel()
        if "error" in reply:
            self.close()
            raise ModelError(reply["error"])
        return reply["answer"]
