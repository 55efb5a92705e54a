"""These download the real model, and need `bin/setup requirements-model.lock`."""

import pytest

from acts.meaning.installed import has_packages
from tests.support.site import Site


@pytest.fixture(scope="session")
def downloaded(tmp_path_factory):
    """A site that has run `kh model download`, and nothing else."""
    if not has_packages():
        pytest.skip("the extra `model` is not installed")
    site = Site(tmp_path_factory.mktemp("model"))
    assert "works" in site.kh("model", "download")
    return site


@pytest.fixture
def model(downloaded, settings):
    (folder,) = (downloaded.data / "models").iterdir()
    settings.MEANING_MODEL = str(folder)
    return folder
