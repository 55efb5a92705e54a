from acts.turns import reminders
from kh_site.celery import app


@app.task
def remind_creators() -> None:
    reminders.remind_creators()


@app.task
def remind_of_deadlines() -> None:
    reminders.remind_of_deadlines()
