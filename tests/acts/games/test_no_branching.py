"""Outside a game's own modules and templates, nothing knows which game a Land plays."""

import re
from pathlib import Path

import pytest

from kh_site.lands import games

ROOT = Path(__file__).parents[3]
#: These list each game's app, routes, help and demo Land, or name the default.
REGISTRIES = {
    "kh_site/settings/core.py",
    "kh_site/urls.py",
    "kh_site/lands/games.py",
    "acts/demo/build.py",
    "kh_site/manual/pages.py",
}
LITERAL_TEST = re.compile(
    r"""\b(game|rules\.key|game\.key|rules\.title|game\.title) *(==|!=|(not )?in) *[(\[{]?["']"""
    r"|(==|!=) *(games\.)?DEFAULT\b|isinstance\([\w.]*(game|rules), (?!Game\))"
)


def mentions(key):
    """The game's key as a string, its package, or one of its tables or routes."""
    return re.compile(rf"""["']{key}["']|\b(games|rules)[./]{key}\b|\b{key}_\w""")


def sources():
    for top in ("acts", "characters", "kh_site", "templates", "static/js"):
        for path in (ROOT / top).rglob("*"):
            name = path.relative_to(ROOT).as_posix()
            is_ours = name not in REGISTRIES and "/migrations/" not in name
            if is_ours and path.suffix in (".py", ".html", ".txt", ".js"):
                yield name, path.read_text()


@pytest.mark.parametrize("key", [game.key for game in games.every_game()])
def test_only_a_game_names_itself(key):
    named = [name for name, text in sources() if mentions(key).search(text)]
    assert any(f"/{key}/" in name for name in named)
    # The demo's Saltmere is a Land of the default game, and is played by that game's writes.
    own = (f"/{key}/", "acts/demo/" if key == games.DEFAULT else f"acts/demo/{key}_land.py")
    assert [name for name in named if not any(part in name for part in own)] == []


def test_nothing_compares_a_lands_game_with_a_particular_one():
    assert LITERAL_TEST.search('{% if land.game == "chess" %}')
    assert [name for name, text in sources() if LITERAL_TEST.search(text)] == []
