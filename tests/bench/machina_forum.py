"""django-machina, set up as its manual says."""

import django
from django.conf import settings
from machina import MACHINA_MAIN_STATIC_DIR, MACHINA_MAIN_TEMPLATE_DIR

from tests.bench import contender

FOLDER, TEXTS, SIZES = contender.given()
CONTRIB = ["auth", "contenttypes", "sessions", "messages", "staticfiles"]
PARTS = ["", "_conversation", "_conversation.forum_attachments", "_conversation.forum_polls"]
PARTS += ["_feeds", "_moderation", "_search", "_tracking", "_member", "_permission"]
IN_MEMORY = {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}

settings.configure(
    **contender.shared_settings(FOLDER),
    ROOT_URLCONF="machina.urls",
    INSTALLED_APPS=[
        *(f"django.contrib.{app}" for app in CONTRIB),
        *("mptt", "haystack", "widget_tweaks", "machina"),
        *(f"machina.apps.forum{part}" for part in PARTS),
    ],
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
        "machina.apps.forum_permission.middleware.ForumPermissionMiddleware",
    ],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "DIRS": [MACHINA_MAIN_TEMPLATE_DIR],
            "APP_DIRS": True,
            "OPTIONS": {
                "context_processors": [
                    "django.contrib.auth.context_processors.auth",
                    "django.template.context_processors.request",
                    "machina.core.context_processors.metadata",
                ]
            },
        }
    ],
    STATICFILES_DIRS=[MACHINA_MAIN_STATIC_DIR],
    CACHES={"default": IN_MEMORY, "machina_attachments": IN_MEMORY},
    HAYSTACK_CONNECTIONS={"default": {"ENGINE": "haystack.backends.simple_backend.SimpleEngine"}},
    MACHINA_TOPIC_POSTS_NUMBER_PER_PAGE=contender.PAGE,
    MACHINA_DEFAULT_AUTHENTICATED_USER_FORUM_PERMISSIONS=[
        "can_see_forum",
        "can_read_forum",
        "can_reply_to_topics",
        "can_edit_own_posts",
        "can_post_without_approval",
    ],
)
django.setup()


def main():
    from django.contrib.auth.models import User
    from django.core.management import call_command
    from machina.apps.forum.models import Forum
    from machina.apps.forum_conversation.models import Post, Topic

    call_command("migrate", verbosity=0)
    users = [User.objects.create_user(f"writer{number}") for number in range(3)]
    paths = {}
    for size in SIZES:
        forum = Forum.objects.create(name="Land", type=Forum.FORUM_POST)
        topic = Topic.objects.create(
            forum=forum, poster=users[0], subject="Scene", type=0, status=0, approved=True
        )
        posts = [
            Post(topic=topic, poster=users[n % 3], subject="Re", content=TEXTS[n % len(TEXTS)][0])
            for n in range(size)
        ]
        for number, post in enumerate(posts):
            post._content_rendered = TEXTS[number % len(TEXTS)][1]
        Post.objects.bulk_create(posts[:-3])
        for post in posts[-3:]:
            post.save()
        paths[size] = f"/forum/land-{forum.pk}/topic/scene-{topic.pk}/"
    client, first, marker = contender.signed_in(users[1]), paths[SIZES[0]], 'class="post-content"'
    cases = {contender.FIRST_PAGE: contender.page_case(client, first, marker)}
    for size in SIZES[1:]:
        url = f"{paths[size]}?page={size // contender.PAGE}"
        cases[contender.last_page(size)] = contender.page_case(client, url, marker)
    cases[contender.SEND] = contender.send_case(
        client, f"{first}post/create/", TEXTS, lambda text: {"subject": "Re", "content": text}
    )
    contender.answer(cases, contender.page_weight(client, first))


main()
