"""What the site is made of. The same on every host."""

from pathlib import Path

# A wheel carries templates and static inside kh_site; a checkout has them beside it.
_package = Path(__file__).resolve().parent.parent
ASSETS_DIR = _package if (_package / "templates").is_dir() else _package.parent

INSTALLED_APPS = [
    "acts.binder",
    "acts.care",
    "acts.casts",
    "acts.chronicle",
    "acts.composer",
    "acts.demo",
    "acts.desk",
    "acts.difficulty",
    "acts.fights",
    "acts.games.kingdoms",
    "acts.games.krendel",
    "acts.games.viviiix",
    "acts.guests",
    "acts.home",
    "acts.land_files",
    "acts.leaving",
    "acts.links",
    "acts.meaning",
    "acts.notices",
    "acts.preparing",
    "acts.push",
    "acts.replies",
    "acts.scenes",
    "acts.search",
    "acts.stories",
    "acts.turns",
    "characters.concepts",
    "characters.sheets",
    "characters.species",
    "kh_site.accounts",
    "kh_site.backups",
    "kh_site.banners",
    "kh_site.drafts",
    "kh_site.jobs",
    "kh_site.lands",
    "kh_site.moderation",
    "kh_site.pictures",
    "kh_site.serving",
    "kh_site.sharing",
    "kh_site.web",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "django_htmx",
    "template_partials",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
]

MIDDLEWARE = [
    "kh_site.serving.middleware.EdgeMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "kh_site.serving.middleware.CompressionMiddleware",
    "kh_site.serving.middleware.ContentPolicyMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "kh_site.web.middleware.ViewerMiddleware",
    "kh_site.web.refusals.RefusalMiddleware",
    "kh_site.drafts.middleware.DraftMiddleware",
    "kh_site.web.once.OnceMiddleware",
]

ROOT_URLCONF = "kh_site.urls"
WSGI_APPLICATION = "kh_site.wsgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "template_partials.templatetags.partials",
                "kh_site.web.templatetags.web",
                "characters.sheets.templatetags.faces",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.messages.context_processors.messages",
                "kh_site.web.context.site",
            ],
        },
    }
]
FORM_RENDERER = "kh_site.web.forms.Renderer"

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; "
    "img-src 'self' data:; object-src 'none'"
)
SESSION_ENGINE = "kh_site.web.sessions"
CSRF_FAILURE_VIEW = "kh_site.web.errors.stale_form"

LANGUAGE_CODE = "en-gb"
TIME_ZONE = "UTC"
USE_I18N = False
USE_TZ = True
