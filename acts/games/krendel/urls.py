from django.urls import path

from acts.games.dice_poll import new_dice
from acts.games.krendel import KEY
from acts.games.krendel.views import actions, choosing, desk, sheets

SHEET = "characters/<slug:public_id>/krendel/"
ACTIONS = "lands/<slug:slug>/krendel/actions/"
DESK = "desk/scenes/<slug:public_id>/krendel/"

urlpatterns = [
    path(SHEET, sheets.sheet, name="krendel_sheet"),
    path(SHEET + "standing/", sheets.standing, name="krendel_standing"),
    path(SHEET + "equipment/", sheets.item, name="krendel_new_item"),
    path(SHEET + "equipment/<slug:item_id>/", sheets.item, name="krendel_item"),
    path(ACTIONS, actions.actions, name="krendel_actions"),
    path(ACTIONS + "new/", actions.action, name="krendel_new_action"),
    path(ACTIONS + "<slug:key>/", actions.action, name="krendel_action"),
    path(DESK + "roll/", desk.roll, name="krendel_roll"),
    path(DESK + "choose/", desk.choose, name="krendel_desk_choice"),
    path(DESK + "round/", desk.rounds, name="krendel_round"),
    path(DESK + "foe/", desk.foe, name="krendel_foe"),
    path("desk/krendel/tests/<slug:public_id>/correct/", desk.correct, name="krendel_correct"),
    path("krendel/tests/<slug:public_id>/", choosing.test_page, name="krendel_test"),
    path("krendel/scenes/<slug:public_id>/dice/", new_dice, {"game": KEY}, name="krendel_dice"),
]
