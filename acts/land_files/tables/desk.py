"""Acts and their corrections, what results changed, and fights."""

from typing import Any

from django.db.models import Q, QuerySet

from acts.desk.models import Act, ActChange, Change, Mark, PlainRoll, SceneNotes
from acts.fights.models import Attack, Fight, Fighter, StockNpc
from acts.land_files.tables.games import DETAILS
from acts.land_format.ids import Export, Import
from acts.land_format.shapes import Line, ListOf, Matching, Record, Ref, Whole, require
from acts.land_format.table import Table
from kh_site.dice import MAX_COUNT, MAX_SIDES

TICKS = ListOf(Line())


class OptionKey(Line):
    """Names a fighter's attack or defence. It may hold the ids of a Skill and a Trait."""

    def read(self, value: Any, run: Import) -> Any:
        parts = super().read(value, run).split(".")
        key = ".".join(run.public_id(part) if part in run.public else part for part in parts)
        return key[: self.limit]


class KeepersNotes(Table):
    """Each Creator's notes on a scene are theirs alone, so only the keeper's are carried."""

    def rows_to_export(self, export: Export) -> QuerySet[Any]:
        return self.rows_in(export.land).filter(creator=export.land.keeper_id).exclude(text="")


def _in_the_lands_game(act: Act, run: Import) -> None:
    act.game = run.game


def _for_the_keeper(notes: SceneNotes, run: Import) -> None:
    notes.creator = run.keeper


def _check_change(change: Change, run: Import) -> None:
    is_of_sheet = change.adds or change.kind in (Change.Kind.LIFT, Change.Kind.TAKE)
    has = bool(change.name), bool(change.character_id), bool(change.prepared_id)
    is_move, is_opening = change.kind == Change.Kind.MOVE, change.kind == Change.Kind.OPEN
    needs = is_of_sheet, is_of_sheet or is_move, is_move or is_opening
    require(has == needs, "its name, Character and prepared scene do not fit its kind")


TABLES = [
    Table(
        "acts",
        Act,
        "land",
        """scene order order_version order_text character player question skill group details
        summary public_summary waiting_on settled_at is_settled_late told_in is_set_aside
        is_ticked is_revealed version rolled_by rolled_at""",
        {"details": DETAILS, "group": Matching("[a-z0-9]{0,12}", "an id")},
        finish=_in_the_lands_game,
        rebuilt="game",
    ),
    Table(
        "corrections",
        ActChange,
        "act__land",
        "act actor what reason details_before summary_before changed_at",
        {"details_before": DETAILS},
    ),
    Table("marks", Mark, "act__land", "act name value label"),
    Table(
        "plain-rolls",
        PlainRoll,
        "scene__land",
        "scene dice faces total purpose rolled_by rolled_at",
        {"faces": ListOf(Whole(1, MAX_SIDES), most=MAX_COUNT)},
    ),
    Table(
        "changes",
        Change,
        "scene__land",
        "scene result kind character name difficulty difficulty_before prepared",
        {"result": Ref("posts")},
        only=Q(result__isnull=False),
        finish=_check_change,
        left_out={"creator": "A change that has one is part of their draft."},
    ),
    KeepersNotes(
        "keepers-notes",
        SceneNotes,
        "scene__land",
        "scene text version",
        finish=_for_the_keeper,
        rebuilt="creator",
    ),
    Table(
        "fights",
        Fight,
        "scene__land",
        "scene round details began_at ended_at",
        {"round": Whole(1), "details": Record({"unticked": TICKS}, optional=["unticked"])},
    ),
    Table(
        "fighters",
        Fighter,
        "fight__scene__land",
        "fight character is_of_cast side stance target attack defence details",
        {
            "attack": OptionKey(120),
            "defence": OptionKey(120),
            "details": Record(
                {"unticked": TICKS, "spared": TICKS},
                optional=["unticked", "spared"],
                left_out=["marks", "marks_for"],  # the draft of a round
            ),
        },
    ),
    Table("attacks", Attack, "fight__scene__land", "fight round act target"),
    Table("stock-npcs", StockNpc, "land", "name terms"),
]
