"""The actions of `kh difficulty` that cross between sites. Each acts as the Land's keeper."""

from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from acts.difficulty.file_commands import LAND, land_at, list_called
from acts.difficulty.writes import home_list
from kh_site import address
from kh_site.sharing import remote as remotes
from kh_site.sharing.kinds import every_kind
from kh_site.sharing.links import make_link, revoke_link
from kh_site.sharing.models import Remote


def add_link_actions(actions: Any) -> None:
    link = actions.add_parser("link", help="print the link by which other sites follow a list")
    link.add_argument("land", help=LAND)
    link.add_argument("--list", help="this list, in place of the first that is the Land's own")
    link.add_argument("--revoke", action="store_true", help="end the link instead")

    follow = actions.add_parser("follow", help="follow a list on another site")
    follow.add_argument("land", help=LAND)
    follow.add_argument("url", help="its link, or the address of a JSON export")

    actions.add_parser("refresh", help="fetch every list and species that is followed, now")


class LinkActions(BaseCommand):
    def _link(self, land: str, revoke: bool, **options: Any) -> None:
        found, name = land_at(land), options["list"]
        own = found.difficulty_lists.filter(source=None, remote=None)
        work = list_called(found, name) if name else own.first() or home_list(found)
        if work is None:
            raise CommandError(f"{found} has no list called “{name}”.")
        if revoke:
            revoke_link(actor=found.keeper, work=work)
            self.stdout.write(f"“{work}” has no link now.")
            return
        link = make_link(actor=found.keeper, work=work)
        site = address.last_served() or settings.SITE_URL
        self.stdout.write(site + link.removeprefix(settings.SITE_URL))

    def _follow(self, land: str, url: str, **_: Any) -> None:
        found, kind = land_at(land), every_kind()["difficulty"]
        remote = remotes.add_address(actor=found.keeper, land=found, kind=kind, url=url)
        try:
            remotes.refresh(remote)
            remotes.follow_remote(actor=found.keeper, remote=remote)
        finally:
            remotes.previews().filter(pk=remote.pk).delete()
        self._report(remote.pk)

    def _refresh(self, **_: Any) -> None:
        for pk in list(remotes.followed().values_list("pk", flat=True)):
            if remote := Remote.objects.filter(pk=pk).first():
                remotes.refresh(remote)
                self._report(pk)

    def _report(self, pk: int) -> None:
        remote = Remote.objects.filter(pk=pk).first()
        if remote and (work := remotes.follower_at(remote)):
            self.stdout.write(f"{remote.land} follows “{work}”, of {work.credit}: {_state(remote)}")


def _state(remote: Remote) -> str:
    if remote.trouble:
        return f"kept as it was, since {remote.trouble_since:%Y-%m-%d %H:%M} UTC. {remote.trouble}"
    if remote.waiting:
        return f"a change that retires much of it waits at {remote.get_absolute_url()}"
    return "up to date."
