"""Where one capability shows up in another. Like `urls.py`, this stands above all the layers."""

from datetime import timedelta

_creators = "kh_site.lands.viewer:Viewer.runs"
#: Key, label and address, and the function of a viewer and a Land that says who has the tab.
LAND_TABS = [
    ("story", "Story", "/lands/{}/", None),
    ("characters", "Characters", "/lands/{}/characters/", None),
    ("lore", "Lore", "/lands/{}/lore/", None),
    ("talk", "Table talk", "/lands/{}/talk/", None),
    ("members", "Members", "/lands/{}/members/", None),
]
#: The same, for the menu beside the tabs, "Manage". A Player who has one of these gets its link.
LAND_MENU = [
    ("difficulty", "Difficulty", "/lands/{}/difficulty/", "acts.difficulty.access:has_tab"),
    ("species", "Species", "/lands/{}/species/", "characters.species.views.overview:has_tab"),
    ("record", "Record of rolls", "/desk/lands/{}/record/", _creators),
    ("pulse", "Pace of play", "/desk/lands/{}/pulse/", _creators),
    ("care", "Reports and pauses", "/desk/lands/{}/care/", _creators),
    ("settings", "Settings", "/lands/{}/settings/", _creators),
]
ADMINISTRATION_TABS = [
    ("site", "Site", "/administration/", None),
    ("accounts", "Accounts", "/administration/accounts/", None),
    ("reports", "Reports", "/administration/reports/", None),
    ("jobs", "Jobs", "/administration/jobs/", None),
    ("webhooks", "Webhooks", "/administration/webhooks/", None),
    ("log", "Log", "/administration/log/", None),
]

#: The templates that `{% slot "name" %}` draws, in order.
SLOTS = {
    "site_nav": ["acts/notices/_inbox_link.html"],
    "below_mail_settings": ["acts/push/_devices.html"],
    "site_services": ["acts/meaning/_status.html"],
    "above_home": ["acts/demo/_enter.html"],
    "above_roster": ["characters/concepts/_undecided.html"],
    "awaits_player": ["acts/guests/_invite_a_player.html"],
    "below_sheet": ["characters/concepts/_link.html", "acts/guests/_invite_a_player.html"],
    "below_members": ["acts/guests/_members.html"],
    "above_skills": ["characters/concepts/_beside_skills.html"],
    "sheet_text": ["acts/links/_sheet_text.html"],
    "mentioned_in": ["acts/links/_mentioned_in.html"],
    "below_posts": [
        "acts/care/_pause_asked.html",
        "acts/desk/_below_posts.html",
        "acts/turns/_waiting_on.html",
    ],
    "below_scenes": ["acts/stories/_in_hand.html", "acts/preparing/_prepared.html"],
    "below_retraction": ["acts/desk/_undo.html"],
    "desk_assets": ["acts/fights/_assets.html", "acts/binder/_assets.html"],
    "beside_desk": ["acts/binder/_link.html", "acts/preparing/_desk_pins.html"],
    "desk_column": ["acts/fights/_column.html"],
    "above_order": ["acts/fights/_above_order.html"],
}

#: The functions that give search the notes of the layers above it.
SEARCHED_NOTES = ["acts.binder.notes:searched_notes"]

#: The functions that name the places of higher layers' drafts, for the page of all drafts.
DRAFT_PLACES = [
    "acts.preparing.places.in_prepared",
    "acts.turns.places.in_markings",
    "acts.desk.places.in_splits",
]

#: What undoes the changes that went out with a result, as it is retracted.
UNDO_CHANGES = "acts.desk.writes.undoing.undo_changes"

#: The tasks that send and settle notices, for the layers below `acts.notices`.
NOTICE_TASKS = {
    "send": "acts.notices.tasks.send_notice",
    "send_to_creators": "acts.notices.tasks.send_notice_to_creators",
    "settle": "acts.notices.tasks.settle_notices",
}

#: What queues a push of each new notice to the devices that want it.
QUEUE_PUSHES = "acts.push.pushing.queue_pushes"

#: The task that runs the model, for the layers whose writes give it work.
MEANING_TASK = "acts.meaning.tasks.match_by_meaning"

#: What settles orders, drafts and notices when a write changes someone's standing.
STANDING_CHANGES = {
    "character_handed_over": "acts.leaving.standing.character_handed_over",
    "member_left": "acts.leaving.standing.member_left",
    "member_joined": "acts.leaving.standing.member_joined",
    "guest_claimed": "acts.leaving.standing.guest_claimed",
    "land_handed_over": "acts.leaving.standing.land_handed_over",
    "land_renamed": "kh_site.sharing.writes.land_renamed",
    "account_suspended": "acts.leaving.standing.account_suspended",
    "account_restored": "acts.leaving.standing.account_restored",
}

#: All scheduled work.
SCHEDULE = {
    "acts.scenes.tasks.redraw_old_passages": timedelta(minutes=15),
    "acts.notices.tasks.queue_digests": timedelta(minutes=1),
    "acts.replies.tasks.look_for_replies": timedelta(minutes=1),
    "acts.replies.tasks.forget_old_receipts": timedelta(days=1),
    "acts.push.tasks.make_site_key": timedelta(days=1),
    "acts.meaning.tasks.check_for_unread_text": timedelta(minutes=1),
    "acts.turns.tasks.remind_creators": timedelta(minutes=15),
    "acts.turns.tasks.remind_of_deadlines": timedelta(minutes=15),
    "acts.chronicle.tasks.clear_old_exports": timedelta(hours=1),
    "acts.land_files.tasks.clear_up_transfers": timedelta(hours=1),
    "acts.stories.tasks.clear_old_uploads": timedelta(hours=6),
    "acts.notices.tasks.forget_old_notices": timedelta(days=1),
    "acts.composer.tasks.forget_unused_pictures": timedelta(days=1),
    "kh_site.sharing.tasks.queue_refreshes": timedelta(minutes=15),
    "kh_site.drafts.tasks.forget_emptied_drafts": timedelta(days=1),
    "kh_site.jobs.tasks.forget_old_form_keys": timedelta(days=1),
    "kh_site.jobs.tasks.forget_expired_sessions": timedelta(days=1),
    "kh_site.jobs.tasks.forget_failed_jobs": timedelta(hours=6),
}

#: What the Celery worker imports for its tasks.
CELERY_WORKER_MODULES = ["kh_site.jobs.worker"]
