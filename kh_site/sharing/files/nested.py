"""JSON of any other shape to grids: names with values, arrays of arrays, or groups of either."""

from typing import Any

from kh_site.sharing.files import grid as limits
from kh_site.sharing.files.grid import Grid, Refused, quoted

DEEPEST = 6


def grids_in(found: Any, remarks: list[str], title: str = "", depth: int = 0) -> list[Grid]:
    if depth > DEEPEST:
        raise Refused("The JSON is nested too deeply. It should be an array of objects.")
    place = f"{quoted(title)}, item" if title else "Item"
    if isinstance(found, list):
        if all(isinstance(each, list) and _is_flat(each) for each in found):
            rows = [(number, list(map(_text, row))) for number, row in enumerate(found, 1)]
            return [Grid(rows, title=title, place=place)]
        if all(isinstance(each, dict) and _is_flat(each) for each in found):
            return [_objects(found, title, place)]
        groups = [(title, each) for each in found]
        return _each(groups, remarks, depth)
    if not isinstance(found, dict):
        remarks.append(f"{quoted(_text(found))} is not a table, and is left out.")
        return []
    header = next((found[key] for key in ("headers", "header", "columns") if key in found), None)
    if isinstance(header, list) and isinstance(body := found.get("rows", found.get("data")), list):
        return grids_in([header, *body], remarks, _text(found.get("title", title)), depth + 1)
    inner: dict[str, Any] = {
        name: each for name, each in found.items() if isinstance(each, dict | list)
    }
    if inner and len(inner) == len(found) and all(map(_is_entry, inner.values())):
        return [_objects([{"name": name} | each for name, each in inner.items()], title, place)]
    if len(inner) < len(found) and _is_flat(found):
        inner = {}  # Among names with numbers, an array such as [-1, -2] is one odd value.
    # An empty cell would make the name a category, which JSON says by nesting.
    empty = "" if inner else "null"
    plain = [(name, _text(each) or empty) for name, each in found.items() if name not in inner]
    if len(inner) == 1 and (named := dict(plain).get("name", dict(plain).get("title"))):
        title, plain = named, [row for row in plain if row[0] not in ("name", "title", "game")]
        groups = [(title, each) for each in inner.values()]
    else:
        groups = list(inner.items())
    # The header is given, so that no first pair is taken for one.
    rows = list(enumerate([["name", "value"], *map(list, plain)]))
    own = [Grid(rows, title=title, place=place)] if plain else []
    return own + _each(groups, remarks, depth)


def _each(groups: list[Any], remarks: list[str], depth: int) -> list[Grid]:
    grids: list[Grid] = []
    for name, each in groups:
        grids += grids_in(each, remarks, name, depth + 1)
        if len(grids) > limits.MAX_TABLES:
            raise Refused(limits.TOO_MANY)
    return grids


def _objects(items: list[dict[str, Any]], title: str, place: str) -> Grid:
    names = list(dict.fromkeys(name for item in items for name in item))
    if len(names) > limits.MAX_COLUMNS:
        raise Refused(limits.TOO_WIDE)
    if len(items) > limits.MAX_ROWS:
        raise Refused(limits.TOO_LONG)
    cells = [[_text(item.get(name)) for name in names] for item in items]
    return Grid(list(enumerate([names, *cells])), title=title, place=place)


def _is_entry(found: Any) -> bool:
    """An object that describes one name, and is not a group of names with numbers."""
    words = {"modifier", "mod", "value", "dc", "dm", "tn", "penalty", "bonus", "difficulty"}
    return isinstance(found, dict) and _is_flat(found) and bool(words & set(map(str.lower, found)))


def _is_flat(found: list[Any] | dict[str, Any]) -> bool:
    return all(
        all(isinstance(word, str) for word in each)
        if isinstance(each, list)
        else not isinstance(each, dict)
        for each in (found.values() if isinstance(found, dict) else found)
    )


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return "" if value is None else str(value)
