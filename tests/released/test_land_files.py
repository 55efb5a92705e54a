"""A Land file that a release exported gives each reader the words that they had."""

import json

import pytest
from django.apps import apps

from acts.scenes.models import Passage
from characters.species import built_in
from kh_site.accounts.models import User
from kh_site.lands.models import Land
from tests.released.stored import KEPT, READINGS
from tests.support.cast import make_user
from tests.support.land_files import moved


@pytest.mark.parametrize("file", sorted(KEPT.glob("*/land.zip")), ids=lambda path: path.parent.name)
def test_each_member_and_a_visitor_read_what_they_read_before(db, capsys, file):
    built_in.install(apps)
    land = moved(file.read_bytes(), make_user("creator"))
    exec(READINGS, {"User": User, "Land": Land, "Passage": Passage})
    found = json.loads(capsys.readouterr().out)
    kept = json.loads(file.with_name("readings.json").read_text())
    members = User.objects.filter(memberships__land=land)
    readers = [f"{user} in saltmere" for user in [None, *members]]
    assert len({kept[reader] for reader in readers}) > 3
    assert [found[reader] for reader in readers] == [kept[reader] for reader in readers]
