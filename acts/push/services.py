"""Which addresses are push services. A browser gives the address, so anyone could give any."""

from django.conf import settings

from kh_site.outbound import FetchError, Target, read_target

HOSTS = (
    "fcm.googleapis.com",
    "android.googleapis.com",
    "jmt17.google.com",
    "updates.push.services.mozilla.com",
)
DOMAINS = (".notify.windows.com", ".push.apple.com")


def service_at(endpoint: str) -> Target:
    """Raises FetchError."""
    target = read_target(endpoint, settings.ALLOW_FETCH)
    if not (target.is_allowed or target.host in HOSTS or target.host.endswith(DOMAINS)):
        raise FetchError(
            f"This browser’s push service, {target.host}, is not one that the site knows. "
            f"Whoever hosts the site can allow it with KH_ALLOW_FETCH={target.host}."
        )
    return target
