"""Finding an account by its name, in any letter case."""

import re
import unicodedata

from django.db.models import QuerySet

from kh_site.accounts.models import User

#: The column's length. A longer text names nobody, and is not made into a pattern.
LONGEST = 150


def accounts_named(typed: str) -> QuerySet[User]:
    name = unicodedata.normalize("NFKC", typed)
    if len(name) > LONGEST:
        return User.objects.none()
    # On SQLite `iexact` would tell "Élise" from "élise".
    return User.objects.filter(username__iregex=f"^{re.escape(name)}$")
