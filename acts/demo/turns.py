"""Odo's Player is away, and the Tide Gate has a deadline."""

from datetime import timedelta

from acts.demo.stage import Stage, unwrap
from acts.notices.mailing import choose_mail
from acts.notices.models import MailChoice
from acts.scenes.models import Post
from acts.turns.writes import go_away, set_deadline
from kh_site import clock


def add(stage: Stage) -> None:
    stage.go_back(hours=26)
    today = clock.now().date()
    guard = """
        Odo holds the winch and lets nobody else near the pawl. If it comes to blades he keeps
        the drum between them and him, and shouts a great deal.
        """
    go_away(
        actor=stage.accounts["player4"],
        first_day=today,
        last_day=today + timedelta(days=5),
        standing_orders={stage.characters["Odo"]: unwrap(guard)},
    )
    results = stage.scenes["tide_gate"].posts.filter(kind=Post.Kind.RESULT, is_open=True)
    evening = (stage.today + timedelta(days=2)).replace(hour=20, minute=0, second=0, microsecond=0)
    set_deadline(
        actor=stage.accounts["creator"], result=results.latest("posted_at"), due_at=evening
    )
    choose_mail(actor=stage.accounts["player2"], mode=MailChoice.Mode.DAILY, digest_hour=7)
