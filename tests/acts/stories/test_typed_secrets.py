"""Secrets that writers typed in words of their own."""

import pytest

from acts.stories.models import HeldPart
from tests.support.stories import imported, previewed, read_by, row, table
from tests.support.tab import Tab

PARTY = [row("Rain."), row("Hm.", "tansy", "Isolde"), row("Ha.", "okoro", "Bram")]


@pytest.mark.parametrize(
    "typed",
    [
        "Bram swims. GM only: zzkey",
        "She wakes. [spoiler=GM]zzkey[/spoiler]",
        "Rain. Private to Bram: zzkey",
        "Swims. [ooc]GM only: zzkey[/ooc]",
        "Swims. ((to GM: zzkey))",
        "Swims. ((OOC: to the GM - zzkey))",
        "Swims. ((Back soon. For the DM: zzkey))",
        "Swims. ((to Bram: zzkey))",
        "Swims. (OOC: to Bram and Isolde: zzkey)",
        "Swims. [ooc]to GM: zzkey[/ooc]",
        "Swims. (to GM: zzkey)",
        "Swims. [Note to GM: zzkey]",
        "Swims.\n**To GM:** first\n\nzzkey",
        "Swims.\nOOC: to GM: first\nzzkey",
    ],
)
def test_a_typed_secret_is_held_for_the_creators(cast, typed):
    imported(cast, *PARTY, row(typed, "okoro", "Bram"))
    assert "zzkey" in read_by(cast.creator)[-1]
    assert "zzkey" in HeldPart.objects.get().text
    for reader in (None, cast.player1, cast.player2):
        assert "zzkey" not in " ".join(read_by(reader))


def test_what_follows_a_closed_aside_is_open(cast):
    imported(cast, *PARTY, row("He swims. ((to GM: zzkey)) He lands.", "okoro", "Bram"))
    assert read_by(None)[-1] == "He swims. He lands."


@pytest.mark.parametrize(
    "typed", ["(to Isolde: hello)", "To Isolde: “Run!”", "((to be fair: yes))", "((GM: roll it))"]
)
def test_speech_and_ordinary_asides_are_open(cast, typed):
    imported(cast, *PARTY, row(typed, "okoro", "Bram"))
    assert (len(read_by(None)), HeldPart.objects.count()) == (4, 0)


@pytest.mark.parametrize("to", ["Isolde and Bram", "Isolde & Bram", "GM, Isolde, and Bram"])
def test_readers_may_have_and_between_them(cast, to):
    imported(cast, *PARTY, row("zzkey", to=to), row(f"Wind. [private={to}]zzmap[/private]"))
    for reader in (cast.player1, cast.player2):
        assert all(word in " ".join(read_by(reader)) for word in ("zzkey", "zzmap"))
    assert "zz" not in " ".join(read_by(None))
    assert not HeldPart.objects.exists()


def test_one_who_is_called_two_names_is_one_reader(cast):
    twins = row("We nod.", "kit", "Isolde and Bram")
    imported(cast, *PARTY, twins, row("zzkey", to="Isolde and Bram"))
    assert "zzkey" not in read_by(cast.player1) + read_by(cast.player2)


def test_a_secrets_writer_is_named_once_among_its_readers(cast):
    found = previewed(cast, table(*PARTY, row("[private]zzkey[/private]", "okoro", "Bram")))
    said = Tab(cast.creator, found.get_absolute_url()).page.select_one(".story-readers").text
    assert said == "Read by the Creators and okoro (who wrote it)"
