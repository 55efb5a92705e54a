"""Spirit, on the settings of its own project template.

Its rate limit is off, and so is its indexing on each post. Both changes are in its favour.
"""

import runpy
from pathlib import Path

import django
import spirit
from django.conf import settings
from django.urls import include, path

from tests.bench import contender

FOLDER, TEXTS, SIZES = contender.given()
TEMPLATE = Path(spirit.__file__).parent / "extra/project_template/project_name/settings/base.py"

its_own = {name: value for name, value in runpy.run_path(str(TEMPLATE)).items() if name.isupper()}
del its_own["LOGGING"], its_own["HAYSTACK_SIGNAL_PROCESSOR"]
its_own["HAYSTACK_CONNECTIONS"]["default"]["PATH"] = str(FOLDER / "search")
settings.configure(
    **its_own | contender.shared_settings(FOLDER) | {"ROOT_URLCONF": __name__},
    ST_RATELIMIT_ENABLE=False,
    ST_SITE_URL="http://localhost/",
)
django.setup()
urlpatterns = [path("", include("spirit.urls"))]


def main():
    from django.contrib.auth.models import User
    from django.core.management import call_command
    from djconfig.models import Config
    from spirit.category.models import Category
    from spirit.comment.models import Comment
    from spirit.topic.models import Topic

    call_command("migrate", verbosity=0)
    call_command("createcachetable")
    Config.objects.create(key="comments_per_page", value=contender.PAGE)
    Config.objects.create(key="_updated_at", value="2020-01-01")
    users = [User.objects.create_user(f"writer{n}", f"writer{n}@example.com") for n in range(3)]
    category, topics = Category.objects.create(title="Land"), {}
    for size in SIZES:
        topic = Topic.objects.create(
            user=users[0], category=category, title="Scene", comment_count=size
        )
        texts = (TEXTS[n % len(TEXTS)] for n in range(size))
        Comment.objects.bulk_create(
            Comment(topic=topic, user=users[n % 3], comment=source, comment_html=html)
            for n, (source, html) in enumerate(texts)
        )
        topics[size] = topic
    client, first, marker = (
        contender.signed_in(users[1]),
        topics[SIZES[0]],
        "comment__info__username__link",
    )
    cases = {contender.FIRST_PAGE: contender.page_case(client, first.get_absolute_url(), marker)}
    for size in SIZES[1:]:
        url = f"{topics[size].get_absolute_url()}?page={size // contender.PAGE}"
        cases[contender.last_page(size)] = contender.page_case(client, url, marker)
    cases[contender.SEND] = contender.send_case(
        client, f"/comment/{first.pk}/publish/", TEXTS, lambda text: {"comment": text}
    )
    contender.answer(cases, contender.page_weight(client, first.get_absolute_url()))


main()
