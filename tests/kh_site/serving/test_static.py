import re

from django.contrib.staticfiles.storage import staticfiles_storage
from django.core.management import call_command


def test_served_styles_and_scripts_lose_their_comments_and_nothing_else(settings, tmp_path):
    settings.STATIC_ROOT = tmp_path
    storage = {"BACKEND": "kh_site.serving.static.StaticStorage"}
    settings.STORAGES = settings.STORAGES | {"staticfiles": storage}
    call_command(
        "collectstatic", interactive=False, verbosity=0, ignore=["django_htmx", "account", "mfa"]
    )

    def served(name):
        return (tmp_path / staticfiles_storage.stored_name(name)).read_text("utf-8")

    site = served("css/site.css")
    assert "@import" not in site
    assert ".muted{color:var(--muted)}.small{" in site
    assert all(rule in site for rule in ("--paper:", ".masthead{", ".button{", '"Segoe UI",Inter'))
    assert re.search(r"fonts/literata-latin-normal\.\w{12}\.woff2", site)
    for script in (settings.ASSETS_DIR / "static" / "js").rglob("*.js"):
        lines = [line.lstrip() for line in script.read_text("utf-8").splitlines()]
        # A string of several lines would lose its indentation.
        assert not any(line.count("`") % 2 for line in lines), script
        code = [line for line in lines if line and not line.startswith(("//", "/*", "*"))]
        name = script.relative_to(settings.ASSETS_DIR / "static").as_posix()
        unhashed = re.sub(r"\.\w{12}\.js", ".js", served(name))
        assert [line for line in unhashed.splitlines() if line] == code, script
