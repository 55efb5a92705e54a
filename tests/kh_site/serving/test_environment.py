import runpy
import stat
from concurrent.futures import ThreadPoolExecutor

import platformdirs
import pytest
from django.core.exceptions import ImproperlyConfigured
from platformdirs.macos import MacOS
from platformdirs.unix import Unix

from kh_site.serving import folder
from tests.support.site import ROOT, Site


@pytest.fixture
def read(monkeypatch, tmp_path):
    """The hosting settings, under the given environment."""

    def settings(**environment):
        monkeypatch.delenv("DATABASE_URL", raising=False)
        for name, value in ({"KH_DATA_DIR": str(tmp_path / "data")} | environment).items():
            monkeypatch.setenv(name, value)
        return runpy.run_path(ROOT / "kh_site/settings/hosting.py")

    return settings


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "hunter2"),
        ("DATABASE_URL", "mysql://kh:hunter2@db/kh"),
        ("DATABASE_URL", "postgres://kh:hunter2@db:port/kh"),
        ("DATABASE_URL", "postgres://kh:hunter2@[db/kh"),
        ("DATABASE_URL", "postgres://kh:hunter2@db"),
        ("DATABASE_URL", "sqlite://"),
        ("KH_SITE_URL", "play.example.org"),
        ("KH_SITE_URL", "https://play.example.org/game"),
        ("KH_SITE_URL", "https://kh:hunter2@play.example.org"),
        ("KH_SITE_URL", "https://play.example.org:99999"),
        ("KH_SITE_URL", "https://*"),
        ("KH_OTHER_HOSTS", "*"),
        ("KH_OTHER_HOSTS", "https://example.org"),
        ("KH_SECRET_KEY", "hunter2"),
        ("KH_STORAGE", "s3://hunter2"),
        ("KH_STORAGE", '{"OPTIONS": {"secret": "hunter2"}}'),
        ("KH_POSTS_PER_HOUR", "0"),
        ("KH_POSTS_PER_HOUR", "many"),
        ("KH_PROXIES", "-1"),
        ("KH_DEBUG", "perhaps"),
        ("KH_DATA_DIR", __file__),
    ],
)
def test_a_malformed_value_is_refused_by_name_and_no_password_is_repeated(read, name, value):
    with pytest.raises(ImproperlyConfigured, match=name) as refusal:
        read(**{name: value})
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("name", ["DATABASE_URL", "REDIS_URL", "EMAIL_URL"])
def test_a_malformed_value_stops_start_up_before_anything_is_made(tmp_path, name):
    site = Site(tmp_path, **{name: "nonsense"})
    assert name in site.refusal("serve", "--port", site.port)
    assert not site.data.exists()


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" HTTPS://Play.Example.org:443/ ", "https://play.example.org"),
        ("http://192.168.1.5:8000", "http://192.168.1.5:8000"),
        ("http://[::1]:8000/", "http://[::1]:8000"),
        ("https://bücher.example", "https://xn--bcher-kva.example"),
    ],
)
def test_the_address_is_read_as_a_browser_would_send_it(read, typed, meant):
    assert read(KH_SITE_URL=typed)["CSRF_TRUSTED_ORIGINS"] == [meant]


@pytest.mark.parametrize(("url", "secure"), [("https://a.example", True), ("", False)])
def test_an_https_address_alone_secures_cookies_and_trusts_one_proxy(read, url, secure):
    settings = read(KH_SITE_URL=url)
    assert settings["SESSION_COOKIE_SECURE"] is settings["CSRF_COOKIE_SECURE"] is secure
    assert bool(settings["SECURE_PROXY_SSL_HEADER"]) is secure
    assert settings["PROXIES"] == int(secure)
    assert ("a.example" in settings["ALLOWED_HOSTS"]) is secure


def test_sqlite_named_by_url_is_as_safe_as_the_default(read, tmp_path):
    options = read(DATABASE_URL=f"sqlite:///{tmp_path}/x.db")["DATABASES"]["default"]["OPTIONS"]
    assert options["transaction_mode"] == "IMMEDIATE"
    assert "synchronous=FULL" in options["init_command"]


def test_a_checkout_keeps_the_demo_and_the_site_in_separate_folders(read):
    assert read(KH_DATA_DIR="")["DATA_DIR"] == ROOT / ".data/site"
    assert read(KH_DATA_DIR="", KH_DEMO="1")["DATA_DIR"] == ROOT / ".data/demo"


@pytest.mark.parametrize(
    ("system", "usual"), [(Unix, ".local/share"), (MacOS, "Library/Application Support")]
)
def test_an_installed_site_keeps_its_data_where_it_always_has(tmp_path, monkeypatch, system, usual):
    monkeypatch.setattr(platformdirs, "PlatformDirs", system)
    monkeypatch.setattr(folder, "_ROOT", tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("KH_DATA_DIR")
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    assert folder.locate(demo=False) == tmp_path / usual / "kingdoms-and-honor/site"
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "own"))
    assert folder.locate(demo=True) == tmp_path / "own/kingdoms-and-honor/demo"


def test_the_secret_key_is_made_once_and_kept_private(tmp_path):
    data = tmp_path / "data"
    with ThreadPoolExecutor(8) as pool:
        keys = set(pool.map(folder.secret_key, [data] * 8))
    assert len(keys) == 1
    assert keys != {folder.secret_key(tmp_path / "other")}
    assert [stat.S_IMODE(p.stat().st_mode) for p in (data, *data.iterdir())] == [0o700, 0o600]


@pytest.mark.parametrize("command", ["--help", "serve --demo --help", "demo --help", "check"])
def test_a_command_that_needs_no_site_makes_no_folder(tmp_path, command):
    site = Site(tmp_path)
    assert site.kh(*command.split())
    assert list(tmp_path.iterdir()) == []


def test_a_command_that_needs_a_site_says_that_there_is_none(tmp_path):
    assert "There is no site at" in Site(tmp_path).refusal("backup", "site.zip")
    assert list(tmp_path.iterdir()) == []


def test_other_settings_are_read_in_place_of_ours_and_leave_the_sites_folder_alone(tmp_path):
    done = Site(tmp_path).run("makemigrations", "web", "--dry-run", "--settings", "tests.settings")
    assert (done.returncode, done.stderr) == (0, "")
    assert list(tmp_path.iterdir()) == []
