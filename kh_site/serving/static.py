import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from django.core.files.base import ContentFile
from whitenoise.storage import CompressedManifestStaticFilesStorage as Compressed

_, _IMPORTS = Compressed._js_module_import_aggregation_patterns
_SHEET_IMPORT = re.compile(r'^@import "([\w-]+\.css)";$', re.M)
# Only comments that have their lines to themselves, so that no string is mistaken for one.
_COMMENT_OR_INDENT = re.compile(r"^[ \t]*(?://.*\n|/\*(?s:.*?)\*/\n)?", re.M)
# A quoted string is matched whole, and kept.
_SPACE_IN_A_RULE = re.compile(r'("[^"\n]*")|;\s*(?=})| ?([{};,])\s*|(:) ')


class StaticStorage(Compressed):  # type: ignore[misc]
    """Slimmed, compressed, and named by content.

    The names are put in our scripts' imports too, or a module would run twice. Django's own switch
    for that takes in every script, and htmx's extensions name missing files.
    """

    patterns = (*Compressed.patterns, ("js/*.js", _IMPORTS))

    def post_process(self, paths: dict[str, Any], **options: Any) -> Iterator[Any]:
        slimmed = {name: _slim(name, paths) for name in paths if name.startswith(("css/", "js/"))}
        for name, text in slimmed.items():
            self.delete(name)
            self.save(name, ContentFile(text.encode()))
        yield from super().post_process(paths | {name: (self, name) for name in slimmed}, **options)


def _slim(name: str, paths: dict[str, Any]) -> str:
    """One of our files without its comments, and with the sheets that it imports put in place."""
    storage, path = paths[name]
    with storage.open(path) as file:
        text = _COMMENT_OR_INDENT.sub("", file.read().decode().replace("\r\n", "\n"))
    if not name.endswith(".css"):
        return text
    folder = PurePosixPath(name).parent
    text = _SHEET_IMPORT.sub(lambda found: _slim(str(folder / found[1]), paths), text)
    return _SPACE_IN_A_RULE.sub(r"\1\2\3", text)
