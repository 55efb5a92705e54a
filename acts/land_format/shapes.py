"""The kinds of value in a Land file. Each writes one, checks one, and says what it is."""

import json
import re
from collections.abc import Callable, Collection, Mapping
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from acts.land_format.ids import ID, Export, Import
from acts.land_format.limits import TEXT_LENGTH

PEOPLE = "people"
MOST_ITEMS = 1_000
MILLION = 1_000_000
LINE_LENGTH = 1_000
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_LINE_BREAK = re.compile("[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")


class Invalid(ValueError):
    """A value that no Land could hold. `place` leads to it from the top of its row."""

    place: tuple[str, ...] = ()


def require(condition: object, cause: str) -> None:
    if not condition:
        raise Invalid(cause)


class Shape:
    #: For the manual, and for refusals.
    words = ""

    def write(self, value: Any, export: Export) -> Any:
        return value

    def read(self, value: Any, run: Import) -> Any:
        raise NotImplementedError

    def __str__(self) -> str:
        return self.words

    def expect(self, condition: object) -> None:
        if not condition:
            raise Invalid(f"it should be {self}")


class Flag(Shape):
    words = "true or false"

    def read(self, value: Any, run: Import) -> Any:
        self.expect(type(value) is bool)
        return value


class Whole(Shape):
    def __init__(self, least: int = -MILLION, most: int = MILLION) -> None:
        self.least, self.most = least, most
        usual = "a number" if least < 0 else f"a number from {least}"
        self.words = usual if most == MILLION else f"{least} to {most}"

    def read(self, value: Any, run: Import) -> Any:
        self.expect(type(value) is int and self.least <= value <= self.most)
        return value


class Text(Shape):
    def __init__(self, limit: int = TEXT_LENGTH) -> None:
        self.limit, self.words = limit, "text"

    def read(self, value: Any, run: Import) -> Any:
        self.expect(type(value) is str)
        require(len(value) <= self.limit, f"it is over {self.limit:,} characters")
        require(not _UNSTORABLE.search(value), "it has a character that no text may hold")
        return value


class Prose(Text):
    """Text as it was typed, which may show pictures and link to the Land's pages."""

    def read(self, value: Any, run: Import) -> Any:
        return run.readdress(super().read(value, run))


class Line(Text):
    """It may end up in the subject of a mail, so it is kept to one line."""

    def __init__(self, limit: int = LINE_LENGTH, *, is_needed: bool = False) -> None:
        self.limit, self.is_needed = limit, is_needed
        self.words = "a line" if limit == LINE_LENGTH else f"a line of {limit}"

    def read(self, value: Any, run: Import) -> Any:
        line = _LINE_BREAK.sub(" ", super().read(value, run))
        require(line.strip() or not self.is_needed, "it is blank")
        return line


class Matching(Shape):
    def __init__(self, pattern: str, words: str) -> None:
        self.pattern, self.words = re.compile(pattern), words

    def read(self, value: Any, run: Import) -> Any:
        self.expect(type(value) is str and self.pattern.fullmatch(value))
        return value


class OneOf(Shape):
    def __init__(self, *values: object) -> None:
        self.values = values
        self.words = " or ".join(json.dumps(value) for value in values)

    def read(self, value: Any, run: Import) -> Any:
        self.expect(type(value) in (str, int) and value in self.values)
        return value


class Time(Shape):
    words = "a time"

    def write(self, value: Any, export: Export) -> Any:
        return value.isoformat()

    def read(self, value: Any, run: Import) -> Any:
        try:
            moment = datetime.fromisoformat(value)
        except (TypeError, ValueError):
            raise Invalid(f"it should be {self}") from None
        require(moment.tzinfo and 1000 <= moment.year < 9000, "it has no zone, or no real year")
        return moment.astimezone(UTC)


class Amount(Matching):
    """A decimal, written as a string so that no reader rounds it."""

    def __init__(self, kind: type = Decimal) -> None:
        super().__init__(r"-?[0-9]{1,7}(\.[0-9]{1,2})?", "a decimal")
        self.kind = kind

    def write(self, value: Any, export: Export) -> Any:
        return f"{Decimal(value):.2f}"

    def read(self, value: Any, run: Import) -> Any:
        return self.kind(super().read(value, run))


class PublicId(Matching):
    """A public id that is kept inside other data. Its row may have gone since."""

    def __init__(self) -> None:
        super().__init__(f"({ID})?", "an id")

    def read(self, value: Any, run: Import) -> Any:
        return super().read(value, run) and run.public_id(value)


class Ref(Shape):
    """The id of a row that stands earlier in the file, in one of these tables."""

    def __init__(self, *tables: str) -> None:
        self.tables, self.words = tables, f"an id in {' or '.join(tables)}"

    def write(self, value: Any, export: Export) -> Any:
        if self.tables == (PEOPLE,):
            return export.number(PEOPLE, value)
        for table in self.tables:
            if (id := export.ids[table].get(value)) is not None:
                return id
        return None

    def read(self, value: Any, run: Import) -> Any:
        for table in self.tables if type(value) is str else ():
            if (pk := run.pks[table].get(value)) is not None:
                return pk
        raise Invalid(f"it should be {self}")


class Maybe(Shape):
    def __init__(self, shape: Shape) -> None:
        self.shape, self.words = shape, f"{shape} or null"

    def write(self, value: Any, export: Export) -> Any:
        return None if value is None else self.shape.write(value, export)

    def read(self, value: Any, run: Import) -> Any:
        return None if value is None else self.shape.read(value, run)


class ListOf(Shape):
    def __init__(self, item: Shape, most: int = MOST_ITEMS) -> None:
        self.item, self.most, self.words = item, most, f"[{item}, …]"

    def write(self, value: Any, export: Export) -> Any:
        return [self.item.write(one, export) for one in value]

    def read(self, value: Any, run: Import) -> Any:
        require(type(value) is list, "it should be a list")
        require(len(value) <= self.most, f"it has over {self.most:,} items")
        return [self.item.read(one, run) for one in value]


class Pair(Shape):
    def __init__(self, first: Shape, second: Shape) -> None:
        self.both, self.words = (first, second), f"[{first}, {second}]"

    def write(self, value: Any, export: Export) -> Any:
        return [shape.write(one, export) for shape, one in zip(self.both, value, strict=True)]

    def read(self, value: Any, run: Import) -> Any:
        self.expect(type(value) is list and len(value) == 2)
        return [shape.read(one, run) for shape, one in zip(self.both, value, strict=True)]


class MapOf(Shape):
    def __init__(self, key: Shape, item: Shape) -> None:
        self.key, self.item, self.words = key, item, f"{{{key} → {item}}}"

    def read(self, value: Any, run: Import) -> Any:
        require(type(value) is dict, "it should be an object")
        require(len(value) <= MOST_ITEMS, f"it has over {MOST_ITEMS:,} items")
        return {self.key.read(key, run): self.item.read(one, run) for key, one in value.items()}


class Record(Shape):
    """An object with just these keys. The site may keep those in `left_out` too."""

    def __init__(
        self,
        parts: Mapping[str, Shape],
        *,
        optional: Collection[str] = (),
        left_out: Collection[str] = (),
        check: Callable[[Any], object] | None = None,
    ) -> None:
        self.parts, self.left_out, self.check = parts, left_out, check
        self.needed = parts.keys() - set(optional)
        listed = (f"{name}{'?' * (name in optional)}: {shape}" for name, shape in parts.items())
        self.words = f"{{{'; '.join(listed)}}}"

    def write(self, value: Any, export: Export) -> Any:
        # A key that a game has added without telling the format stays, and fails its tests.
        return {
            name: self.parts.get(name, Shape()).write(part, export)
            for name, part in value.items()
            if name not in self.left_out
        }

    def read(self, value: Any, run: Import) -> Any:
        require(type(value) is dict, "it should be an object")
        if missing := self.needed - value.keys():
            raise Invalid(f"“{min(missing)}” is missing")
        if unknown := value.keys() - self.parts.keys():
            raise Invalid(f"{min(unknown)[:40]!a} is not part of the format")
        found = {}
        for name, part in value.items():
            try:
                found[name] = self.parts[name].read(part, run)
            except Invalid as invalid:
                invalid.place = (name, *invalid.place)
                raise
        if self.check:
            try:
                self.check(found)
            except ValueError as error:  # the rules refuse what cannot be, such as a d6 showing 7
                raise Invalid(str(error)) from error
        return found


class ByGame(Shape):
    """Data in a shape that depends on the Land's game."""

    def __init__(self, shapes: Mapping[str, Shape]) -> None:
        self.shapes, self.words = shapes, "the game’s details"

    def write(self, value: Any, export: Export) -> Any:
        return self.shapes[export.game].write(value, export)

    def read(self, value: Any, run: Import) -> Any:
        return self.shapes[run.game].read(value, run)
