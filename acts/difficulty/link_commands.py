"""The parts of `kh difficulty` that cross between sites. Each acts as the Land's keeper."""

from collections.abc import Iterator

from django.conf import settings

from acts.difficulty.models import DifficultyList
from acts.difficulty.writes import home_list
from kh_site import environment
from kh_site.lands.models import Land
from kh_site.serving import folder
from kh_site.sharing import remote as remotes
from kh_site.sharing.kinds import every_kind
from kh_site.sharing.links import make_link, revoke_link
from kh_site.sharing.models import Remote


def link(land: Land, of: DifficultyList | None, *, revoke: bool) -> str:
    """With no list named, the first that is the Land's own to share."""
    of = of or land.difficulty_lists.filter(source=None, remote=None).first() or home_list(land)
    if revoke:
        revoke_link(actor=land.keeper, work=of)
        return f"“{of}” has no link now."
    made = make_link(actor=land.keeper, work=of)
    if not environment.text("KH_SITE_URL") and (served := folder.last_address(settings.DATA_DIR)):
        return served + made.removeprefix(settings.SITE_URL)
    return made


def follow(land: Land, url: str) -> str:
    kind = every_kind()["difficulty"]
    remote = remotes.add_address(actor=land.keeper, land=land, kind=kind, url=url)
    try:
        remotes.refresh(remote)
        work = remotes.follow_remote(actor=land.keeper, remote=remote)
    finally:
        remotes.previews().filter(pk=remote.pk).delete()
    return f"{land} follows “{work}”, from {work.credit}: {_state_of(remote)}"


def refresh() -> Iterator[str]:
    """A line for each list and species that is followed, on any Land."""
    for pk in list(remotes.followed().values_list("pk", flat=True)):
        if remote := Remote.objects.filter(pk=pk).first():
            remotes.refresh(remote)
        if (remote := Remote.objects.filter(pk=pk).first()) and (
            work := remotes.follower_at(remote)
        ):
            yield f"{remote.land}, “{work}”: {_state_of(remote)}"


def _state_of(remote: Remote) -> str:
    if remote.trouble:
        return f"kept as it was, since {remote.trouble_since:%Y-%m-%d %H:%M} UTC. {remote.trouble}"
    if remote.waiting:
        return f"a change that retires much of it waits at {remote.get_absolute_url()}"
    return "up to date."
