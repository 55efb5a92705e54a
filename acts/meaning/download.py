"""Fetches the model from the Hugging Face hub: the only time that it touches the network."""

import os
import shutil
import tempfile
from pathlib import Path

from django.conf import settings

from acts.meaning import installed
from acts.meaning.installed import HOW_TO_INSTALL, TOKENIZER, WEIGHTS, ModelError
from kh_site.serving import folder as data_folder


def download() -> None:
    """The model's folder appears whole or not at all, so a running site never sees half of it."""
    name, folder = installed.chosen_name(), installed.chosen_folder()
    data_folder.create(settings.DATA_DIR)
    folder.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".") as scratch:
        partial = Path(scratch, "model")
        has_tokenizer = _fetch(name, TOKENIZER, partial)
        if not (has_tokenizer and any(_fetch(name, file, partial) for file in WEIGHTS)):
            raise ModelError(f"{name} has no {TOKENIZER}, or no weights in ONNX form.")
        shutil.rmtree(folder, ignore_errors=True)
        partial.rename(folder)


def _fetch(name: str, file: str, into: Path) -> bool:
    """Whether the model has such a file."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    try:
        from huggingface_hub import errors, hf_hub_download
    except ImportError:
        raise ModelError(f"huggingface_hub is not installed. {HOW_TO_INSTALL}") from None
    try:
        hf_hub_download(name, file, local_dir=into)
    except errors.RemoteEntryNotFoundError:
        return False
    except Exception as error:  # the hub's client and its HTTP library each have their own
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(
            f"{name} could not be downloaded ({type(error).__name__}: {cause}). "
            "Check the name and the network, or name a folder with its files in KH_MODEL."
        ) from None
    return True
