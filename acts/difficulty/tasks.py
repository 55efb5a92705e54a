from acts.difficulty.following import mirror_batches, mirror_later
from acts.difficulty.models import DifficultyList
from kh_site.celery import app
from kh_site.write_lock import with_pauses


@app.task
def update_followers(followers: list[int], first: int, last: int) -> None:
    """One at a time, so that exports get their turn in the lane."""
    if follower := DifficultyList.objects.filter(pk=followers[0]).first():
        for _ in with_pauses(mirror_batches(follower, first, last)):
            pass
    mirror_later(followers[1:], first, last)
