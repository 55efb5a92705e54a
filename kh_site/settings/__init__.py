from kh_site.settings.accounts import *  # noqa: F403
from kh_site.settings.core import *  # noqa: F403
from kh_site.settings.hosting import *  # noqa: F403
from kh_site.settings.jobs import *  # noqa: F403
from kh_site.settings.parts import *  # noqa: F403
