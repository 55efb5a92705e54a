from kh_site.celery import app
from kh_site.drafts.writes import forget_emptied


@app.task
def forget_emptied_drafts() -> None:
    forget_emptied()
