"""Speaks as `acts.meaning.worker` does, without its packages. It knows a few words' meanings."""

import json
import re
import sys
from base64 import b64decode, b64encode
from pathlib import Path
from random import Random

MEANS = {"flux": "dysentery", "tabor": "drumming", "wyrm": "dragon"}


def vector_of(text):
    words = [MEANS.get(word, word) for word in re.findall(r"\w+", text.lower())]
    parts = [Random(word).choices((-1, 1), k=384) for word in words]
    return bytes(sum(each) % 256 for each in zip(*parts, strict=True))


def cosine(first, second):
    first, second = (memoryview(each).cast("b") for each in (first, second))
    pairs = ((first, second), (first, first), (second, second))
    both, one, other = (sum(map(int.__mul__, *pair)) for pair in pairs)
    return both / (one * other) ** 0.5


def answer(method, held, texts=(), vectors=(), views=(), names=None, most=0):
    if method == "embed":
        return [b64encode(vector_of(text)).decode() for text in texts]
    if method == "hold":
        held[:] = map(b64decode, vectors)
        return None
    known, pieces = map(vector_of, names) if names else held, [*map(vector_of, views[-1])]
    scores = [max(cosine(each, piece) for piece in pieces) for each in known]
    return sorted(enumerate(scores), key=lambda pair: -pair[1])[:most]


if __name__ == "__main__":
    if Path(sys.argv[1]).read_text() == "damaged":
        sys.exit(1)
    held = []
    print(json.dumps({"answer": None}), flush=True)
    for line in sys.stdin:
        method, arguments = json.loads(line)
        print(json.dumps({"answer": answer(method, held, **arguments)}), flush=True)
