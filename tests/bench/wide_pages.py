"""A contender: the pages that list a Land's contents, on a site made by `kh demo --wide`."""

import os
import sys

import django

from tests.bench import contender
from tests.support.wide import PAGES


def main():
    # An earlier release's code, which must be found before this checkout's.
    sys.path[:0] = filter(None, [os.environ.get("PYTHONPATH")])
    os.environ["DJANGO_SETTINGS_MODULE"] = "kh_site.settings"
    django.setup()
    from acts.scenes.models import Scene
    from kh_site.accounts.models import User

    scene = Scene.objects.filter(land__slug="big").in_play().earliest("pk").public_id
    cases, sizes = {}, {}
    for name, (account, path) in PAGES.items():
        client, url = contender.signed_in(User.objects.get(username=account)), path.format(scene)
        cases[name], sizes[name] = contender.get(client, url), len(client.get(url).content)
    contender.answer(cases, sizes)


main()
