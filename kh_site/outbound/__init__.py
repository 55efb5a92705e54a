"""The one HTTP client, for every call that the site makes to an address that a person gave it."""

from kh_site.outbound.addresses import FetchError, Target, read_target
from kh_site.outbound.client import Response, request

__all__ = ["FetchError", "Response", "Target", "read_target", "request"]
