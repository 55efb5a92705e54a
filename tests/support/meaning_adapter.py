"""Fits `acts/meaning/adapter.npz`. It needs jax and optax, beside the extra `model`:

    KH_MODEL=FOLDER python -m tests.support.meaning_adapter

Each order of the training pairs is to choose its own name, among its setting's and among others.
An idle order is to choose none.
"""

import os
from pathlib import Path

import django
import jax
import numpy as np
import optax

from acts.meaning import adapter
from acts.meaning.encoder import Encoder

TRAINING = Path(__file__).parent.parent / "acts" / "meaning" / "cases" / "training"
STEPS, SETTINGS_IN_A_STEP, IDLE_IN_A_STEP, RATE = 1_200, 6, 60, 1e-3
TOKENS, ATTENTION, HIDDEN, DROPOUT = 48, 32, 512, 0.3
#: Cosines are multiplied by this before the softmax.
SHARPNESS = 20
#: Choosing no name scores this.
NOTHING = 0.3
IDLE_WEIGHT = 0.3
#: Another setting's name that is this near an order's own is no wrong answer.
SAME_NAME = 0.6
#: By the end of a weight's name: the unit in which it is learned, and how it is held near nought.
UNITS = {"attention_in": 2, "attention_out": 3, "s_in": 10, "s_out": 0.1}
RESTRAINTS = {"_linear": 0.003, "s_out": 0.001}


def read_training(encoder):
    """By setting and pair, each name's vector and each order's tokens. Then the idle orders'."""
    blocks = (TRAINING / "pairs.tsv").read_text(encoding="utf-8").strip().split("\n\n")
    settings = [[row.split("\t") for row in block.splitlines()[1:]] for block in blocks]
    names = np.array([[encoder.vector_of(name) for name, _ in pairs] for pairs in settings])

    def padded(order):
        tokens = encoder.tokens_of(order)[:TOKENS]
        return np.pad(tokens, [(0, TOKENS - len(tokens)), (0, 0)]).astype("float16")

    orders = np.array([[padded(order) for _, order in pairs] for pairs in settings])
    idle = (TRAINING / "idle.txt").read_text(encoding="utf-8").splitlines()
    return names, orders, np.array([*map(padded, idle)])


def first_weights(names, orders, chance):
    """They do nothing but take away each side's mean."""
    size = names.shape[-1]
    weights = {
        "attention_in": chance.normal(0, 0.05, (size, ATTENTION)),
        "attention_out": np.zeros((ATTENTION, 1)),
    }
    pooled = adapter.unit(orders.sum(axis=-2, dtype="float32"))
    for side, vectors in (("names", names), ("orders", pooled)):
        weights[f"{side}_linear"] = np.zeros((size, size))
        weights[f"{side}_shift"] = -vectors.mean(axis=(0, 1))
        weights[f"{side}_in"] = chance.normal(0, 0.05, (size, HIDDEN))
        weights[f"{side}_out"] = np.zeros((HIDDEN, size))
    return {name: one.astype("float32") for name, one in weights.items()}


def by_ending(table, name, otherwise):
    return next((value for ending, value in table.items() if name.endswith(ending)), otherwise)


def in_true_units(weights):
    return {name: one * by_ending(UNITS, name, 1) for name, one in weights.items()}


def loss(weights, names, orders, idle, key):
    keys = iter(jax.random.split(key, 3))

    def dropout(hidden):
        return hidden * jax.random.bernoulli(next(keys), 1 - DROPOUT, hidden.shape) / (1 - DROPOUT)

    def surprise(scores, right):
        every = jax.nn.logsumexp(SHARPNESS * scores, axis=-1)
        return (jax.numpy.logaddexp(every, SHARPNESS * NOTHING) - SHARPNESS * right).mean()

    network = adapter.Adapter(in_true_units(weights), dropout)
    asked, offered = network.orders(orders.astype("float32")), network.names(names)
    right = (asked * offered).sum(axis=-1)
    in_setting = surprise(asked @ offered.mT, right)
    offered_idly = surprise(network.orders(idle.astype("float32")) @ offered.mT, NOTHING)
    asked, offered, names = (one.reshape(-1, one.shape[-1]) for one in (asked, offered, names))
    is_same = (names @ names.T > SAME_NAME) & ~np.eye(len(names), dtype=bool)
    among_all = surprise(asked @ offered.T - 1_000 * is_same, right.reshape(-1))
    held = sum(by_ending(RESTRAINTS, name, 0) * (one**2).sum() for name, one in weights.items())
    return (in_setting + among_all) / 2 + IDLE_WEIGHT * offered_idly + held


def fit(names, orders, idle):
    chance, adam = np.random.default_rng(0), optax.adam(optax.cosine_decay_schedule(RATE, STEPS))
    weights = first_weights(names, orders, chance)
    state = adam.init(weights)

    @jax.jit
    def step(weights, state, *batch):
        changes, state = adam.update(jax.grad(loss)(weights, *batch), state)
        return optax.apply_updates(weights, changes), state

    for number in range(STEPS):
        some = chance.choice(len(names), SETTINGS_IN_A_STEP, replace=False)
        batch = names[some], orders[some], chance.choice(idle, IDLE_IN_A_STEP)
        weights, state = step(weights, state, *batch, jax.random.key(number))
    return in_true_units(weights)


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kh_site.settings")
    django.setup()
    from acts.meaning.installed import model_in_use

    model = model_in_use()
    encoder = Encoder(str(model.weights), str(model.tokenizer))
    fitted = fit(*read_training(encoder)) | {"probe": encoder.vector_of(adapter.PROBE)}
    np.savez(adapter.FILE, **{name: np.array(one, "float16") for name, one in fitted.items()})
