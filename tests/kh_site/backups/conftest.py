import hashlib
import json
from zipfile import ZipFile

import pytest

from tests.support.hosting import demo, new_site, postgres  # noqa: F401


@pytest.fixture
def altered(demo, tmp_path):  # noqa: F811
    """A copy of the demo's backup with some rows (and their checksums), keys or members changed."""

    def alter(*, rows=None, members=None, top="", **keys):
        with ZipFile(demo.backup) as archive:
            files = {name: archive.read(name) for name in archive.namelist()}
        manifest = json.loads(files["manifest.json"])
        for table, lines in (rows or {}).items():
            files[f"tables/{table}.jsonl"] = content = b"".join(lines)
            digest = hashlib.sha256(content).hexdigest()
            manifest["tables"][table] |= {"rows": len(lines), "sha256": digest}
        files["manifest.json"] = json.dumps(manifest | keys)
        with ZipFile(tmp_path / "altered.zip", "w") as archive:
            for name, content in (files | (members or {})).items():
                if content is not None:
                    archive.writestr(top + name, content)
        return tmp_path / "altered.zip"

    return alter
