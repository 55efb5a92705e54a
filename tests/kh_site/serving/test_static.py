import re

from django.contrib.staticfiles.storage import staticfiles_storage
from django.core.management import call_command


def test_served_styles_and_scripts_are_as_written_with_their_imports_in_place(settings, tmp_path):
    settings.STATIC_ROOT = tmp_path
    storage = {"BACKEND": "kh_site.serving.static.StaticStorage"}
    settings.STORAGES = settings.STORAGES | {"staticfiles": storage}
    call_command(
        "collectstatic", interactive=False, verbosity=0, ignore=["django_htmx", "account", "mfa"]
    )

    def served(name):
        return (tmp_path / staticfiles_storage.stored_name(name)).read_text("utf-8")

    def unhashed(text):
        return re.sub(r"\.\w{12}\.(js|woff2)", r".\1", text)

    static = settings.ASSETS_DIR / "static"
    site = served("css/site.css")
    assert "@import" not in site
    assert re.search(r"fonts/literata-latin-normal\.\w{12}\.woff2", site)
    imported = re.findall(r'@import "(.+)"', (static / "css/site.css").read_text("utf-8"))
    assert len(imported) > 3
    for name in imported:
        assert (static / "css" / name).read_text("utf-8") in unhashed(site)
    for script in (static / "js").rglob("*.js"):
        assert unhashed(served(script.relative_to(static).as_posix())) == script.read_text("utf-8")
