"""Two Creators' requests at the very same moment, each on a connection of its own."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection

from acts.desk.models import Act
from acts.scenes.models import Post
from kh_site.lands.models import Membership
from kh_site.lands.viewer import Role
from tests.support.desk import at_desk


def at_once(tabs, button, typed):
    gate = Barrier(len(tabs))

    def send(tab, fields):
        form = tab.fill(button, **fields)
        gate.wait(timeout=60)
        try:
            return tab.send(*form).text
        finally:
            connection.close()

    with ThreadPoolExecutor(len(tabs)) as pool:
        return " ".join(pool.map(send, tabs, typed))


def test_two_creators_at_once_make_one_roll_and_one_result(transactional_db, cast):
    Membership.objects.create(land=cast.land, user=cast.creator2, role=Role.CREATOR)
    order = cast.order(cast.isolde)
    tabs = [at_desk(cast, user=user) for user in (cast.creator, cast.creator2)]

    assert at_once(tabs, "Roll", [{}, {}]).count("no dice were thrown") == 1
    assert Act.objects.count() == 1

    texts = [{"body": body, "answers": order.post.public_id} for body in ("Lands.", "Falls.")]
    assert at_once(tabs, "Publish", texts).count("Nothing was published") == 1
    assert Post.objects.filter(kind=Post.Kind.RESULT, posted_at__gt=order.sent_at).count() == 1
