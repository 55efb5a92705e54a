"""JSON to a row of names and values for each object."""

import json
import re
from typing import Any

from kh_site.sharing.files.grid import MAX_ROWS, TOO_LONG, Refused, quoted

Item = dict[str, str]


def looks_like_json(text: str) -> bool:
    """Even under lines of comment, so that they are named as its fault."""
    return bool(re.match(r'(?:\s*/[/*].*\n){0,30}\s*(?:\{\s*["\'}/]|\[\s*[\[{\]/])', text))


def objects_of(found: Any, key: str, *, takes_lists: bool = False) -> tuple[list[Item], Item]:
    """The array's objects, and what the object around it says. `key` names the array."""
    about: Item = {}
    if isinstance(found, dict):
        arrays = {
            name.casefold(): value
            for name, value in found.items()
            if isinstance(value, list) and all(isinstance(each, dict) for each in value)
        }
        if key in arrays or len(arrays) == 1:
            about = {name: value for name, value in found.items() if isinstance(value, str)}
            found = arrays[key] if key in arrays else arrays.popitem()[1]
        elif arrays:
            raise Refused(f"The JSON has several arrays. Call the one to be read “{key}”.")
        else:
            found = [found]
    if len(found) > MAX_ROWS:
        raise Refused(TOO_LONG)
    return [_item(number, each, takes_lists) for number, each in enumerate(found, 1)], about


def json_decoder() -> json.JSONDecoder:
    # Numbers stay as they were written, to be read as a spreadsheet's cells are.
    return json.JSONDecoder(
        object_pairs_hook=_once,
        parse_int=str,
        parse_float=_decimal,
        parse_constant=str,
        strict=False,
    )


def load_json(text: str) -> Any:
    decoder = json_decoder()
    try:
        try:
            return decoder.decode(text)
        except json.JSONDecodeError as error:
            lines = text.strip().split("\n")
            if error.msg != "Extra data" or not all(line[:1] in ("{", "") for line in lines):
                raise
            return [decoder.decode(line) for line in lines[: MAX_ROWS + 1] if line]
    except json.JSONDecodeError as error:
        is_comment = error.doc.startswith(("//", "/*"), error.pos)
        cause = "JSON cannot hold a comment" if is_comment else f"the JSON is broken ({error.msg})"
        raise Refused(f"Line {error.lineno}, column {error.colno}: {cause}.") from error
    except RecursionError as error:
        raise Refused("The JSON is nested too deeply. It should be an array of objects.") from error


def _decimal(text: str) -> str:
    return f"{float(text):.12g}"


def _once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in pairs:
        if found.setdefault(name, value) != value:
            raise Refused(f"An object in the JSON gives {quoted(name)} twice, with two values.")
    return found


def _item(number: int, found: Any, takes_lists: bool) -> Item:
    if not isinstance(found, dict):
        raise Refused(f"Item {number} of the JSON is not an object with names and values.")
    item = {}
    for name, value in found.items():
        if takes_lists:
            value = _as_lines(value)
        if isinstance(value, list) and all(isinstance(each, str) for each in value):
            value = (", " if any(" " in each for each in value) else " ").join(value)
        if isinstance(value, dict | list):
            raise Refused(f"Item {number}, {quoted(name)}: give text or a number, not an object.")
        item[name] = "" if value is None else str(value)
    return item


def _as_lines(value: Any) -> Any:
    """A line for each member, with tabs between its parts. What is nested deeper is left."""
    if not isinstance(value, dict | list):
        return value
    members = [list(pair) for pair in value.items()] if isinstance(value, dict) else value
    rows = [[*one.values()] if isinstance(one, dict) else one for one in members]
    lines = [one if isinstance(one, list) else [one] for one in rows]
    if any(isinstance(part, dict | list) for line in lines for part in line):
        return value
    return "\n".join("\t".join(str(part) for part in line if part is not None) for line in lines)
