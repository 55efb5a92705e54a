"""The site's key, and the token by which a push service knows the site (RFC 8292)."""

import time
from base64 import urlsafe_b64encode
from email.utils import parseaddr

from django.conf import settings
from py_vapid import Vapid02

from acts.push.encrypting import point_of
from acts.push.models import SiteKey
from kh_site.outbound import Target


def public_key() -> str:
    """For a browser to subscribe with."""
    return urlsafe_b64encode(point_of(_key().public_key)).decode().rstrip("=")


def authorization(target: Target) -> str:
    claims = {
        "aud": f"{target.scheme}://{target.netloc}",
        "sub": f"mailto:{parseaddr(settings.DEFAULT_FROM_EMAIL)[1]}",
        # The default is the 24 hours that services allow, which a fast clock would pass.
        "exp": int(time.time()) + 12 * 3600,
    }
    return str(_key().sign(claims)["Authorization"])


def _key() -> Vapid02:
    pem = SiteKey.objects.get_or_create(pk=1, defaults={"pem": _new_pem})[0].pem
    key = Vapid02.from_pem(pem.encode())
    # Its own check refuses the address of a site that has no host name.
    key.conf["no-strict"] = True
    return key


def _new_pem() -> str:
    key = Vapid02()
    key.generate_keys()
    return str(key.private_pem().decode())
