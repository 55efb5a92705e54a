from django.urls import include, path

urlpatterns = [
    path("", include(f"{capability}.urls"))
    for capability in [
        "acts.home",
        "kh_site.lands",
        "acts.scenes",
        "acts.composer",
        "acts.games.kingdoms",
        "acts.games.krendel",
        "acts.games.viviiix",
        "acts.fights",
        "acts.binder",
        "acts.desk",
        "acts.preparing",
        "acts.links",
        "acts.care",
        "acts.casts",
        "acts.guests",
        "acts.land_files",
        "acts.stories",
        "acts.chronicle",
        "acts.demo",
        "acts.difficulty",
        "acts.leaving",
        "acts.notices",
        "acts.push",
        "acts.search",
        "acts.turns",
        "characters.concepts",
        "characters.sheets",
        "characters.species",
        "kh_site.accounts",
        "kh_site.banners",
        "kh_site.drafts",
        "kh_site.jobs",
        "kh_site.manual",
        "kh_site.moderation",
        "kh_site.sharing",
    ]
]

handler400 = "kh_site.web.errors.bad_request"
handler403 = "kh_site.web.errors.forbidden"
handler404 = "kh_site.web.errors.not_found"
handler500 = "kh_site.web.errors.server_error"
