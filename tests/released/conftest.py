from tests.support.hosting import demo, new_site, postgres  # noqa: F401
