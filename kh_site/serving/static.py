"""The storage of a served site's static files."""

import re
from collections.abc import Iterator
from typing import Any

from django.core.files.base import ContentFile
from whitenoise.storage import CompressedManifestStaticFilesStorage as Compressed

_, _IMPORTS = Compressed._js_module_import_aggregation_patterns
_SHEET_IMPORT = re.compile(r'^@import "([\w-]+\.css)";$', re.M)


class StaticStorage(Compressed):  # type: ignore[misc]
    """Compressed, named by content, and with imported stylesheets put in place.

    The names are put in our scripts' imports too, or a module would run twice. Django's own switch
    for that takes in every script, and htmx's extensions name missing files.
    """

    patterns = (*Compressed.patterns, ("js/*.js", _IMPORTS))

    def post_process(self, paths: dict[str, Any], **options: Any) -> Iterator[Any]:
        joined = {name: _with_imports(name, paths) for name in paths if name.startswith("css/")}
        for name, text in joined.items():
            self.delete(name)
            self.save(name, ContentFile(text.encode()))
        yield from super().post_process(paths | {name: (self, name) for name in joined}, **options)


def _with_imports(name: str, paths: dict[str, Any]) -> str:
    storage, path = paths[name]
    with storage.open(path) as file:
        text = file.read().decode()
    return _SHEET_IMPORT.sub(lambda found: _with_imports(f"css/{found[1]}", paths), text)
