from django.urls import path

from acts.casts.views import sheets, tables

urlpatterns = [
    path("lands/<slug:slug>/characters/import/", tables.import_table, name="cast_import"),
    path("lands/<slug:slug>/characters/export.<slug:form>", tables.export, name="cast_export"),
    path("lands/<slug:slug>/characters/sample.<slug:form>", tables.sample, name="cast_sample"),
    path("characters/<slug:public_id>/paste/", sheets.paste, name="character_paste"),
    path("characters/<slug:public_id>/copy/", sheets.copy, name="character_copy"),
]
