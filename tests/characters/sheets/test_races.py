"""Two Creators, or two tabs, at the same moment."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from threading import Barrier

from django.core.exceptions import ValidationError
from django.db import connections

from characters.concepts.models import Concept
from characters.concepts.writes import approve_concept, submit_concept
from characters.sheets import writes
from characters.sheets.models import Character
from tests.support.cast import trait

HANDS = 4


def at_once(write):
    start = Barrier(HANDS)

    def hand(_):
        with closing(connections["default"]), suppress(ValidationError):
            start.wait()
            write()

    with ThreadPoolExecutor(HANDS) as pool:
        list(pool.map(hand, range(HANDS)))


def test_racing_writes_leave_one_of_each(transactional_db, cast):
    creator, land = {"actor": cast.creator}, cast.land
    at_once(lambda: writes.create_character(**creator, land=land, name="Odo"))
    assert land.characters.filter(name="Odo").count() == 1

    def teach():
        odo = Character.objects.get(name="Odo")
        writes.set_skill(**creator, character=odo, name="Hauling", rank=3, trait=trait("Might"))

    at_once(teach)
    assert land.characters.get(name="Odo").skills.count() == 1

    at_once(lambda: submit_concept(actor=cast.player1, land=land, name="Pell", body="An eeler."))
    at_once(lambda: approve_concept(**creator, concept=Concept.objects.get()))
    assert Concept.objects.get().remarks.count() == 1
    assert cast.player1.characters.count() == 2
