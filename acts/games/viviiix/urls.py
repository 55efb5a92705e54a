from django.urls import path

from acts.games.dice_poll import new_dice
from acts.games.viviiix import KEY
from acts.games.viviiix.views import desk, setting_up, tossing

CHECK = "desk/viviiix/checks/<slug:public_id>/"

urlpatterns = [
    path("characters/<slug:public_id>/viviiix/", setting_up.sheet, name="viviiix_sheet"),
    path("lands/<slug:slug>/viviiix/", setting_up.house_rules, name="viviiix_house_rules"),
    path("desk/scenes/<slug:public_id>/viviiix/roll/", desk.roll, name="viviiix_roll"),
    path("desk/viviiix/characters/<slug:public_id>/grow/", desk.grow, name="viviiix_grow"),
    path(CHECK + "stand-in/", desk.stand_in, name="viviiix_stand_in"),
    path(CHECK + "correct/", desk.correct, name="viviiix_correct"),
    path("viviiix/tosses/<slug:public_id>/", tossing.toss, name="viviiix_toss"),
    path("viviiix/scenes/<slug:public_id>/dice/", new_dice, {"game": KEY}, name="viviiix_dice"),
]
