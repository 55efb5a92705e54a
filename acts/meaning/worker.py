"""The model's own process: it answers each line of JSON with another. It has no Django.

Vectors travel in base64, as one signed byte for each dimension.
"""

import json
import os
import sys
from base64 import b64decode, b64encode
from typing import Any

import numpy as np

from acts.meaning.encoder import Encoder

#: A name that is near all the others says less by being near an order.
COMMONNESS = 0.4
#: In a list of this size, that counts half.
SMALL_LIST = 10


class Worker:
    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder
        self.held: Any = None

    def embed(self, texts: list[str]) -> list[str]:
        vectors = map(self.encoder.vector_of, texts)
        scaled = (np.rint(each * 127 / np.abs(each).max()).astype("int8") for each in vectors)
        return [b64encode(each.tobytes()).decode() for each in scaled]

    def hold(self, vectors: list[str]) -> None:
        """Keep a Land's entries, to score its orders against."""
        self.held = None
        packed = np.frombuffer(b"".join(map(b64decode, vectors)), "int8")
        self.held = packed.reshape(len(vectors), -1).astype("float32")
        self.held /= np.sqrt(np.einsum("ij,ij->i", self.held, self.held))[:, None]

    def score(
        self, views: list[list[str]], names: list[str] | None, most: int
    ) -> list[tuple[int, float]]:
        """The nearest of `names`, or of what is held: the mean of each view's nearest piece."""
        known = np.array([*map(self.encoder.vector_of, names)]) if names else self.held
        total = np.zeros(len(known))
        for pieces in views:
            nearest = np.full(len(known), -1.0)
            for piece in pieces:
                nearest = np.maximum(nearest, known @ self.encoder.vector_of(piece))
            total += nearest / len(views)
        common = known @ known.mean(axis=0)
        total -= COMMONNESS * len(known) / (len(known) + SMALL_LIST) * (common - common.mean())
        best = np.argsort(-total, kind="stable")[:most]
        return [(int(place), round(float(total[place]), 3)) for place in best]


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
