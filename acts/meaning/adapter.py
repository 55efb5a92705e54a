"""A small network over the model, which brings a situation's name near the orders that show it.

The model was trained to match like texts with like, and not a name with a piece of story.
`tests/support/meaning_adapter.py` fits these weights, and they hold for the usual model alone.
It differentiates this very code, which therefore uses only an array's operators and methods.
"""

from collections.abc import Callable, Mapping
from math import e
from pathlib import Path
from typing import Any

FILE = Path(__file__).with_suffix(".npz")
#: The usual model is known by its vector for this, wherever its files lie and however quantized.
PROBE = "She wades the river in the dark."


def unit(vectors: Any) -> Any:
    return vectors / (vectors * vectors).sum(axis=-1, keepdims=True) ** 0.5


class Unadapted:
    """For any other model."""

    def names(self, vectors: Any) -> Any:
        return vectors

    def orders(self, tokens: Any) -> Any:
        return unit(tokens.sum(axis=-2))


class Adapter(Unadapted):
    def __init__(
        self, weights: Mapping[str, Any], dropout: Callable[[Any], Any] = lambda hidden: hidden
    ) -> None:
        self.weights, self.dropout = weights, dropout

    def names(self, vectors: Any) -> Any:
        """From the model's own vector for each."""
        return self._mapped(vectors, "names")

    def orders(self, tokens: Any) -> Any:
        """From the model's vector for each token, of which the telling ones weigh more."""
        telling = (tokens @ self.weights["attention_in"]).clip(0) @ self.weights["attention_out"]
        return self._mapped(super().orders(tokens * e**telling), "orders")

    def _mapped(self, vectors: Any, side: str) -> Any:
        linear, shift, into, out_of = (
            self.weights[f"{side}_{part}"] for part in ("linear", "shift", "in", "out")
        )
        hidden = self.dropout((vectors @ into).clip(0))
        return unit(vectors + vectors @ linear + shift + hidden @ out_of)
