"""Scenes, posts, orders, pins and prepared scenes."""

from typing import Any

from acts.care.models import Pause
from acts.difficulty.new_ruling import LABEL_LIMIT
from acts.difficulty.ruling import MAX_VALUE
from acts.difficulty.scene_modifiers import MAX_STANDING
from acts.land_files.tables.versions import VERSIONS
from acts.land_format.ids import Import
from acts.land_format.shapes import Line, ListOf, MapOf, Pair, PublicId, Whole, require
from acts.land_format.table import Table
from acts.preparing.models import PreparedPin, PreparedScene
from acts.scenes.models import Order, Pin, Post, Presence, Scene, ThreadMember
from acts.turns.models import Deadline


def _closed_until_drawn(post: Post, run: Import) -> None:
    post.is_open = False


def _check_pin(pin: Any, run: Import) -> None:
    require(bool(pin.lore_id) != bool(pin.picture_id), "a pin is a lore page or a picture")


TABLES = [
    Table(
        "scenes",
        Scene,
        "land",
        "kind title group is_private opened_by opened_at closed_at",
        rebuilt="read_by_all_to",
    ),
    Table("stays", Presence, "scene__land", "scene character entered_at reads_from left_at"),
    Table("thread-members", ThreadMember, "scene__land", "scene user"),
    Table(
        "posts",
        Post,
        "scene__land",
        """scene kind author character narrator is_by_proxy posted_at version withdrawn_at hidden_at
        was_edited_elsewhere""",
        {"version": Whole(1)},
        finish=_closed_until_drawn,
        rebuilt="is_open",
    ),
    VERSIONS,
    Table(
        "orders",
        Order,
        "scene__land",
        "post scene status sent_at result return_note has_ooc word_count",
    ),
    Table("deadlines", Deadline, "result__scene__land", "result due_at"),
    Table("pauses", Pause, "scene__land", "scene note asked_at heeded_at"),
    Table("pins", Pin, "scene__land", "scene lore picture", finish=_check_pin),
    Table(
        "prepared-scenes",
        PreparedScene,
        "land",
        """title adventure is_private cast opening readers pictures notes modifiers version
        saved_at scene""",
        {
            "readers": ListOf(MapOf(PublicId(), Line())),
            "modifiers": ListOf(
                Pair(Line(LABEL_LIMIT), Whole(-MAX_VALUE, MAX_VALUE)), most=MAX_STANDING
            ),
        },
    ),
    Table(
        "prepared-pins", PreparedPin, "prepared__land", "prepared lore picture", finish=_check_pin
    ),
]
