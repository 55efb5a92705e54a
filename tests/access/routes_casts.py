"""Tables of Characters, pasted Skills and copied NPCs."""

from characters.sheets.writes import create_character, write_note
from tests.access.table import CREATOR, PLAYER1, Route

WITHOUT = {
    "It adds something new, and overwrites nothing.": "character_copy",
    "It adds or removes the items that it names, and leaves the rest as they are.": """
        character_paste
    """,
    "The file is the content. Its preview has the version of each row.": "cast_import",
}


def plant(w):
    name = w.secret("Zzunmetferryman", CREATOR)
    w.ferryman = create_character(actor=w.creator, land=w.land, name=name, is_known=False)
    body = w.secret("zzferrymansdebt", CREATOR)
    write_note(actor=w.creator, character=w.ferryman, body=body, for_creators=True)
    w.oarsman = create_character(actor=w.creator, land=w.land, name="Oarsman")
    write_note(actor=w.player1, character=w.oarsman, body=w.secret("zzoarsmanlies", PLAYER1))


ROUTES = [
    Route(
        "cast_import",
        lambda w: [w.land.slug],
        get=CREATOR,
        post=CREATOR,
        data=lambda w: {"rows": "name,creators notes\nThe tollkeeper,Paid up"},
    ),
    *(
        Route(name, lambda w, form=form: [w.land.slug, form], get=CREATOR, case=form, is_page=False)
        for name in ("cast_export", "cast_sample")
        for form in ("csv", "json")
    ),
    Route(
        "character_paste",
        lambda w: [w.isolde.public_id],
        get=CREATOR,
        post=CREATOR,
        data=lambda w: {"skills": "Rapier 5"},
    ),
    Route(
        "character_copy",
        lambda w: [w.oarsman.public_id],
        get=CREATOR,
        post=CREATOR,
        data=lambda w: {"name": "Second Oarsman"},
    ),
]
