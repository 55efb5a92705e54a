from django.urls import path

from characters.species.views import editor, overview

LAND = "lands/<slug:slug>/species/"

urlpatterns = [
    path(LAND, overview.overview, name="land_species"),
    path(f"{LAND}new/", editor.editor, name="species_new"),
    path(f"{LAND}import/", overview.bring_in, name="species_import"),
    path(f"{LAND}export.<slug:form>", overview.export, name="species_export"),
    path(f"{LAND}traits/<slug:public_id>/", overview.change_trait, name="trait_change"),
    path(f"{LAND}<slug:public_id>/", editor.editor, name="species"),
    path(f"{LAND}<slug:public_id>/change/", editor.act_on, name="species_change"),
]
