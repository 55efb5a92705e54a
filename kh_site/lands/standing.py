"""How a write that changes someone's standing has the layers above it settle what follows."""

from django.conf import settings
from django.utils.module_loading import import_string


def settle_standing(change: str, **details: object) -> None:
    """Call it in the write's transaction, once the change is stored."""
    import_string(settings.STANDING_CHANGES[change])(**details)
