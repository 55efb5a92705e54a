from django.urls import path

from acts.difficulty.views import browse, compare, entry, find, lists, scene

LAND = "lands/<slug:slug>/difficulty/"
LIST = f"{LAND}lists/<slug:public_id>/"
ENTRY = f"{LAND}entries/<slug:public_id>/"

urlpatterns = [
    path(f"desk/{LAND}find/", find.find, name="difficulty_find"),
    path("desk/scenes/<slug:public_id>/lift/", scene.lift, name="scene_modifier_lift"),
    path(LAND, browse.entries, name="difficulty"),
    path(f"{LAND}history/", browse.history, name="difficulty_history"),
    path(f"{LAND}duplicates/", browse.duplicates, name="difficulty_duplicates"),
    path(f"{LAND}compare/", compare.compare, name="difficulty_compare"),
    path(f"{LAND}add/", entry.add, name="difficulty_add"),
    path(f"{LAND}import/", lists.bring_in, name="difficulty_import"),
    path(f"{LAND}export.<slug:form>", lists.export, name="difficulty_export"),
    path(f"{LAND}new-list/", lists.settings, name="difficulty_list_new"),
    path(LIST, browse.one_list, name="difficulty_list"),
    path(f"{LIST}add/", entry.add, name="difficulty_list_add"),
    path(f"{LIST}settings/", lists.settings, name="difficulty_list_settings"),
    path(f"{LIST}delete/", lists.delete, name="difficulty_list_delete"),
    path(f"{LIST}import/", lists.bring_in, name="difficulty_list_import"),
    path(f"{LIST}export.<slug:form>", lists.export, name="difficulty_list_export"),
    path(ENTRY, entry.show, name="difficulty_entry"),
    path(f"{ENTRY}edit/", entry.edit, name="difficulty_entry_edit"),
    path(f"{ENTRY}change/", entry.act_on, name="difficulty_entry_change"),
]
