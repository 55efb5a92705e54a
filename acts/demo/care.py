"""The demo's closed report and waiting pause."""

from acts.care.hiding import hide_post
from acts.care.models import Report
from acts.care.pauses import ask_for_pause
from acts.care.reports import close_report, report_post
from acts.demo.stage import Stage
from acts.scenes.models import Scene


def add(stage: Stage) -> None:
    creator, saltmere = stage.accounts["creator"], stage.lands["saltmere"]
    table = saltmere.scenes.filter(kind=Scene.Kind.TALK).earliest("opened_at")
    stage.go_back(days=2)
    slip = stage.talk(table, "player4", "I have played this one before. Watch the reeve’s clerk.")
    stage.wait(1)
    report = report_post(
        actor=stage.accounts["player2"],
        post=slip,
        to=Report.To.CREATORS,
        reason="Kindly meant, I think, but I would rather find out for myself.",
    )
    stage.wait(2)
    hide_post(actor=creator, post=slip, reason="Let the others find out in play, please.")
    close_report(actor=creator, report=report, answer="Hidden. It was wrong, as it happens.")
    stage.go_back(hours=3)
    ask_for_pause(
        actor=stage.accounts["player3"],
        scene=table,
        note="If anything is going to happen to the cat, could it happen off the page?",
    )
