"""A program written against a release keeps working: docs/released/ lists what each offered."""

import argparse
import inspect
import pkgutil
import re
from enum import Enum

import pytest
from django.core.management import get_commands, load_command_class
from django.urls import URLResolver, get_resolver

from tests.access.table import every_route
from tests.support.site import ROOT

PARAMETER = re.compile(r"<[^>]*>")


def released(kind):
    lines = {
        line for file in ROOT.glob("docs/released/*.txt") for line in file.read_text().split("\n")
    }
    return sorted(line.removeprefix(f"{kind} ") for line in lines if line.startswith(f"{kind} "))


def routes(patterns, prefix="/"):
    """The name of each route, by its address without the names of its parameters."""
    found = {}
    for pattern in patterns:
        address = prefix + PARAMETER.sub("<>", str(pattern.pattern))
        if isinstance(pattern, URLResolver):
            found = routes(pattern.url_patterns, address) | found
        else:
            found.setdefault(address, pattern.name)
    return found


def test_every_released_route_is_served():
    """A route in the table of routes is asked for by every kind of reader."""
    today, walked = routes(get_resolver().url_patterns), {route.name for route in every_route()}
    assert len(released("route")) >= 190
    assert [route for route in released("route") if today.get(route) not in walked] == []


@pytest.mark.parametrize("line", released("command"))
def test_a_released_command_takes_its_words_and_flags(line):
    _, name, *words = line.split()
    parser = load_command_class(get_commands()[name], name).create_parser("kh", name)
    for word in words:
        if word.startswith("--"):
            assert any(word in action.option_strings for action in parser._actions)
        else:
            (actions,) = (a for a in parser._actions if isinstance(a, argparse._SubParsersAction))
            parser = actions.choices[word]
    assert parser.format_help()


def broken_calls(function, parameters):
    """Why a call written for these parameters would fail. One that ends in "?" was optional."""
    today = inspect.signature(function).parameters
    names = [parameter.removesuffix("?") for parameter in parameters]
    needed = {
        name
        for name, one in today.items()
        if one.default is one.empty and one.kind not in (one.VAR_KEYWORD, one.VAR_POSITIONAL)
    }
    by_place = [name for name, one in today.items() if one.kind is one.POSITIONAL_OR_KEYWORD]
    return [
        *(f"{name} is gone" for name in names if name not in today),
        *(f"{name} is now required" for name in sorted(needed - set(parameters))),
        *(f"{old} has moved" for old, new in zip(names, by_place, strict=False) if old != new),
    ]


def test_a_broken_call_is_noticed():
    assert broken_calls(lambda a, b=1, *, c=2: None, ["a", "b?"]) == []
    assert broken_calls(lambda a: None, ["a", "b?"]) == ["b is gone"]
    assert broken_calls(lambda a, b: None, ["a", "b?"]) == ["b is now required"]
    assert broken_calls(lambda a, *, c: None, ["a"]) == ["c is now required"]
    assert broken_calls(lambda a, c=1, b=1: None, ["a", "b?"]) == ["b has moved"]


def test_every_released_function_and_class_takes_its_calls():
    faults = {}
    for line in released("python"):
        name, _, parameters = line.removesuffix(")").partition("(")
        found = pkgutil.resolve_name(name)
        if isinstance(found, type) and issubclass(found, Enum):
            # The parameters listed for an enum are Python's own, and differ between versions.
            assert [found(member.value) for member in found] == list(found) != []
        elif isinstance(found, type) and issubclass(found, Exception):
            assert isinstance(found(), found)
        else:
            faults[name] = broken_calls(found, parameters.split(", ") if parameters else [])
    assert len(faults) > 200
    assert {name: why for name, why in faults.items() if why} == {}


def test_the_architecture_page_names_every_public_module_and_no_other():
    page = (
        (ROOT / "docs/architecture.md").read_text("utf-8").partition("## The public interface")[2]
    )
    named = set(re.findall(r"`((?:acts|characters|kh_site)(?:\.\w+)+)`", page))
    public = {line.partition(":")[0] for line in released("python")}

    def holds(package, module):
        return f"{module}.".startswith(f"{package}.")

    assert [module for module in public if not any(holds(one, module) for one in named)] == []
    assert [one for one in named if not any(holds(one, module) for module in public)] == []
