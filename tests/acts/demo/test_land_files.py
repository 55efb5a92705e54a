from django.apps import apps

from acts.demo.build import build_demo
from characters.species import built_in
from kh_site.accounts.models import User
from kh_site.lands.models import Land
from tests.support.land_files import assert_reads_the_same, exported, moved


def test_every_land_of_the_demo_moves_with_each_readers_chronicle(db, settings):
    settings.DEMO = True
    built_in.install(apps)
    build_demo()
    readers = [*User.objects.all(), None]
    for land in list(Land.objects.all()):
        assert_reads_the_same(land, moved(exported(land), land.keeper), readers)
