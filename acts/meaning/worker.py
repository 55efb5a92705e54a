"""The model's own process: it answers each line of JSON with another. It has no Django.

Vectors travel in base64, as one signed byte for each dimension.
"""

import json
import os
import sys
from base64 import b64decode, b64encode
from functools import lru_cache
from typing import Any

import numpy as np

from acts.meaning import adapter
from acts.meaning.encoder import Encoder

#: Two files of one model agree on a text's vector at least this well.
SAME_MODEL = 0.95
NAMES_AT_ONCE = 500


class Worker:
    def __init__(self, encoder: Encoder) -> None:
        self.adapter = network = _adapter_for(encoder)
        self.vector_of = lru_cache(2_000)(encoder.vector_of)
        self.piece_of = lru_cache(2_000)(lambda text: network.orders(encoder.tokens_of(text)))
        self.held: Any = None

    def embed(self, texts: list[str]) -> list[str]:
        vectors = map(self.vector_of, texts)
        scaled = (np.rint(each * 127 / np.abs(each).max()).astype("int8") for each in vectors)
        return [b64encode(each.tobytes()).decode() for each in scaled]

    def hold(self, vectors: list[str]) -> None:
        """Keep a Land's entries, to score its orders against."""
        self.held = None
        packed = np.frombuffer(b"".join(map(b64decode, vectors)), "int8")
        self.held = packed.reshape(len(vectors), -1).astype("float32")
        for some in np.array_split(self.held, len(vectors) // NAMES_AT_ONCE + 1):
            some[:] = self.adapter.names(adapter.unit(some))

    def score(
        self, views: list[list[str]], names: list[str] | None, most: int
    ) -> list[tuple[int, float]]:
        """The nearest of `names`, or of what is held: the mean of each view's nearest piece."""
        known = self.adapter.names(np.array([*map(self.vector_of, names)])) if names else self.held
        total = np.zeros(len(known))
        for pieces in views:
            nearest = np.full(len(known), -1.0)
            for piece in pieces:
                nearest = np.maximum(nearest, known @ self.piece_of(piece))
            total += nearest / len(views)
        best = np.argsort(-total, kind="stable")[:most]
        return [(int(place), round(float(total[place]), 3)) for place in best]


def _adapter_for(encoder: Encoder) -> adapter.Unadapted:
    with np.load(adapter.FILE) as stored:
        weights = {name: stored[name].astype("float32") for name in stored}
    own, usual = encoder.vector_of(adapter.PROBE), weights["probe"]
    is_usual = own.shape == usual.shape and own @ usual > SAME_MODEL
    return adapter.Adapter(weights) if is_usual else adapter.Unadapted()


def main(weights: str, tokenizer: str) -> None:
    os.nice(10)  # pages come first
    try:
        worker = Worker(Encoder(weights, tokenizer))
    except Exception as error:
        return _say(error=f"The model could not be loaded: {error}"[:300])
    _say(answer=None)
    for line in sys.stdin:
        try:
            method, arguments = json.loads(line)
            _say(answer=getattr(worker, method)(**arguments))
        except Exception as error:  # its message might quote an order
            _say(error=f"The model failed ({type(error).__name__}).")
    return None


def _say(**reply: object) -> None:
    print(json.dumps(reply, allow_nan=False), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
