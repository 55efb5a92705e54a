"""The oldest browser that the README names is Safari 16.4, which lacks these."""

import re

import pytest

from tests.support.site import ROOT

TOO_NEW = {
    "static/css": [
        r"light-dark\(",
        r"popover",
        r"\(scripting: enabled\)",
        r"@(scope|starting-style)",
        r"(^|[\s{;])&",
        r"\b(rgb|hsl|oklch)\(from ",
        r"(?<!-webkit-user-select: all; )(?<!-webkit-)user-select",
        r'(?<!"; )content: "[^"]*" / ',
    ],
    "static/js": [
        r"checkVisibility|[pP]opover|withResolvers|(Object|Map)\.groupBy|requestIdleCallback",
        r"URL\.(canParse|parse)|AbortSignal\.any|\.(union|intersection|difference)\(|scrollend",
    ],
    "templates": [r"\spopover", r"<search\b", r"\scommandfor="],
}


@pytest.mark.parametrize("folder", TOO_NEW)
def test_nothing_needs_a_newer_safari(folder):
    files = [file for file in (ROOT / folder).rglob("*") if file.is_file()]
    code = {file: re.sub(r"(?s)/\*.*?\*/", "", file.read_text("utf-8")) for file in files}
    assert len(code) > 10
    found = [(name, new) for name in code for new in TOO_NEW[folder] if re.search(new, code[name])]
    assert found == []
