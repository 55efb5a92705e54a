from acts.turns import reminders
from kh_site.celery import app

remind_creators = app.task(reminders.remind_creators)
remind_of_deadlines = app.task(reminders.remind_of_deadlines)
