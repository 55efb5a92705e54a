"""Every route that takes a form says what its page showed, or has a reason here not to.

A form that edits something and does neither lets an old page undo what happened since.
"""

from urllib.parse import urljoin, urlsplit

import pytest
from bs4 import BeautifulSoup
from django.db import transaction
from django.urls import resolve, reverse

from kh_site.web.versions import FIELD
from tests.access.table import SIGNED_IN, every_route, modules
from tests.access.test_every_route import ask, world  # noqa: F401

#: By the row of the table of routes whose page has the form. `None` is the route's own page.
VERSIONED = {
    None: """
        profile administration mail_settings discord webhook_hosts land_settings
        character_describe character_notes character_creators_notes character_skills
        character_traits character_manage concept concept_revise
        open_scene open_lore open_talk mark_all_read summary manage_scene edit_post take_back
        away change_absence deadline desk_notes kingdoms_correct
        difficulty_list_settings difficulty_entry_edit species library_share
        krendel_sheet krendel_standing krendel_item krendel_action krendel_correct
        viviiix_sheet viviiix_house_rules viviiix_correct
    """,
    "administration_account": "administration_rights",
    "character_manage": "character_hand_over",
    "concept": "concept_approve",
    "land_species": "trait_change",
    "scene": "reply",
    "act": "act_reveal kingdoms_natural",
    "desk_scene": "desk_no_act desk_return desk_answer desk_publish kingdoms_roll",
    "desk_scene-no-order": "act_set_aside",
    "desk_scene-krendel": "krendel_roll krendel_foe krendel_round krendel_desk_choice",
    "scene-krendel": "krendel_test",
    "desk_scene-viviiix": "viviiix_roll viviiix_stand_in",
}
WITHOUT = {
    "It adds something new, and overwrites nothing.": """
        account_signup found_land invite character_new apply report_post pause add_picture
        desk_plain_rolls kingdoms_throwaway difficulty_add difficulty_list_add difficulty_list_new
        species_new krendel_new_item krendel_new_action land_chronicle scene_chronicle
        send_test_mail administration_reset_link library_offer desk_split
    """,
    "It stores nothing.": "kingdoms_odds mfa_download_recovery_codes",
    "It asks for a password, a code or a key, which is checked as it stands.": """
        account_login account_reauthenticate account_reset_password account_reset_password_from_key
        account_confirm_email account_change_password account_set_password account_delete
        mfa_authenticate mfa_reauthenticate mfa_activate_totp mfa_deactivate_totp
        mfa_generate_recovery_codes invitation unsubscribe demo_enter
    """,
    "The button names the state that it wants, so pressing it late or twice gives that state.": """
        account_logout administration_suspend administration_restore administration_two_factor_off
        hide_post heed_pause report character_retire character_bring_back concept_reconsider
        desk_tick act_tick difficulty_entry_change difficulty_list_delete species_change
        library_stop_following revoke_invitation remove_member read_all_notices mark_unread
        close_scene come_back retry_job retry_jobs discard_job character_change_portrait
    """,
    "It adds or removes the items that it names, and leaves the rest as they are.": """
        account_email character_conditions character_possessions desk_sheet land_species move
        desk_drop_change desk_open_next
    """,
    "The write checks under its lock that it is still allowed and not yet done.": """
        administration_rescue hand_over_land viviiix_toss viviiix_grow nudge desk_stand_in
    """,
    "The file is the content. A list's changes are previewed, and that preview is versioned.": """
        difficulty_import difficulty_list_import species_import
    """,
    "A draft has a counter of its own, and a clash keeps both texts.": "save_draft discard_draft",
}
# A `routes_*.py` may list its own forms, under the same two names.
for module in modules():
    for table, name in [(VERSIONED, "VERSIONED"), (WITHOUT, "WITHOUT")]:
        for key, names in getattr(module, name, {}).items():
            table[key] = f"{table.get(key, '')} {names}"


def test_every_route_that_takes_a_form_has_a_version_or_a_reason():
    listed = " ".join([*VERSIONED.values(), *WITHOUT.values()]).split()
    assert sorted(listed) == sorted({route.name for route in every_route() if route.post})


def versioned_targets(html, url):
    """The routes that the page's forms send a `shown` field to."""
    page, found = BeautifulSoup(html, "lxml"), set()
    for field in page.select(f"input[name={FIELD}]"):
        form = page.find(id=field["form"]) if field.get("form") else field.find_parent("form")
        if form is not None:
            buttons = form.select("[formaction]") + page.select(f"[form='{form.get('id')}']")
            targets = [form.get("action"), *(button.get("formaction") for button in buttons)]
            paths = {
                urlsplit(urljoin(url, target or form.get("action"))).path for target in targets
            }
            found |= {resolve(path).url_name for path in paths}
    return found


@pytest.mark.django_db
def test_each_versioned_form_is_drawn_with_its_version(world):  # noqa: F811
    rows = {str(route): route for route in every_route()}
    pages = {name: {name} for name in VERSIONED[None].split()}
    for page, names in VERSIONED.items():
        if page:
            pages.setdefault(page, set()).update(names.split())
    missing = {}
    for page, names in pages.items():
        route = rows[page]
        who = min(route.get & (route.post or SIGNED_IN), key=lambda who: (who != "creator", who))
        with transaction.atomic():
            _, html, _ = ask(world, route, who, "get")
            transaction.set_rollback(True)
        url = reverse(route.name, args=route.args(world))
        if absent := names - versioned_targets(html, url):
            missing[page] = absent
    assert not missing
