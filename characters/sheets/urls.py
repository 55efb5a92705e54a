from django.urls import include, path

from characters.sheets.views import abilities, belongings, casting, languages, pages, portraying

CHARACTER = [
    path("", pages.sheet, name="character"),
    path("history/", pages.history, name="character_history"),
    path("describe/", portraying.describe, name="character_describe"),
    path("notes/", portraying.notes, name="character_notes"),
    path(
        "notes/creators/", portraying.notes, {"for_creators": True}, name="character_creators_notes"
    ),
    path("portrait/", portraying.portrait, name="character_portrait"),
    path("portrait/change/", portraying.change_portrait, name="character_change_portrait"),
    path("skills/", abilities.skills, name="character_skills"),
    path("traits/", abilities.trait_values, name="character_traits"),
    path("conditions/", belongings.conditions, name="character_conditions"),
    path("possessions/", belongings.possessions, name="character_possessions"),
    path("manage/", casting.manage, name="character_manage"),
    path("hand-over/", casting.hand_over, name="character_hand_over"),
    path("retire/", casting.retire, name="character_retire"),
    path("bring-back/", casting.bring_back, name="character_bring_back"),
]

urlpatterns = [
    path("lands/<slug:slug>/characters/", pages.roster, name="roster"),
    path("lands/<slug:slug>/characters/new/", casting.new, name="character_new"),
    path("lands/<slug:slug>/languages/", languages.languages, name="languages"),
    path("languages/<slug:public_id>/", languages.language, name="language"),
    path("characters/<slug:public_id>/", include(CHARACTER)),
]
