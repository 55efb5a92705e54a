import sys

import pytest

from acts.meaning import installed, process
from tests.support import stand_in_model


@pytest.fixture
def model(settings, tmp_path, monkeypatch):
    """A site with a stand-in for the model. This is the file of its weights."""
    settings.MEANING_MODEL = str(tmp_path)
    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text("sound")
    monkeypatch.setattr(installed, "has_packages", lambda: True)
    monkeypatch.setattr(process, "COMMAND", [sys.executable, "-I", "-S", stand_in_model.__file__])
    return tmp_path / "model.onnx"
