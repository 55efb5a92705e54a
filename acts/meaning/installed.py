"""Which model the site uses, and whether it is there. Nothing here loads it."""

import hashlib
import re
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from django.conf import settings

DEFAULT = "Xenova/all-MiniLM-L6-v2"
PACKAGES = ("numpy", "onnxruntime", "tokenizers")
TOKENIZER = "tokenizer.json"
#: The first of these that a model has is used.
WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
#: Raise it when vectors or scores are worked out differently, and they are all made again.
METHOD = 2
HOW_TO_INSTALL = (
    "Start the site with `bin/start --with-model`, or install `kingdoms-and-honor[model]`."
)


class ModelError(Exception):
    """Why the model cannot be used. The message never holds a word of what it was given."""


@dataclass(frozen=True)
class Model:
    weights: Path
    tokenizer: Path
    #: Differs for any other files. What a model made is used only with that model.
    fingerprint: str


def chosen_name() -> str:
    return str(settings.MEANING_MODEL or DEFAULT)


def is_on_the_hub() -> bool:
    name = chosen_name()
    return bool(re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name)) and not Path(name).is_dir()


def chosen_folder() -> Path:
    if is_on_the_hub():
        return Path(settings.DATA_DIR, "models", chosen_name().replace("/", "--"))
    return Path(chosen_name()).expanduser()


@cache
def has_packages() -> bool:
    return all(map(find_spec, PACKAGES))


def model_in_use() -> Model | None:
    return model_in(chosen_folder()) if has_packages() else None


def model_in(folder: Path) -> Model | None:
    try:
        files = [folder / TOKENIZER]
        found = [files[0].stat()]
        files.append(next(folder / name for name in WEIGHTS if (folder / name).is_file()))
        found.append(files[1].stat())
    except (OSError, StopIteration):
        return None
    marks = [(each.st_size, each.st_mtime_ns) for each in found]
    return Model(files[1], files[0], digest_of(METHOD, folder.name, marks))


def why_not_in_use() -> str:
    if not has_packages():
        return f"The model’s packages are not installed. {HOW_TO_INSTALL}"
    if is_on_the_hub():
        return f"{chosen_name()} has not been downloaded. Run `kh model download`."
    return (
        f"KH_MODEL names {chosen_folder()}, which is not a folder with {TOKENIZER} and "
        f"{WEIGHTS[0]} or {WEIGHTS[-1]}."
    )


def digest_of(*parts: object) -> str:
    return hashlib.blake2b(ascii(parts).encode(), digest_size=16).hexdigest()
