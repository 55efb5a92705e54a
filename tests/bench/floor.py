"""The floor: the least that a signed-in page of 25 stored posts can cost in Django."""

import sys

import django
from django.conf import settings

from tests.bench import contender

FOLDER, TEXTS, SIZES = contender.given()
TEMPLATE = """<!doctype html><title>Floor</title><p>{{ name }}</p>{% for post in posts %}
<article><b>{{ post.author.username }}</b> {{ post.posted_at }}{{ post.html|safe }}</article>
{% endfor %}"""

settings.configure(
    **contender.shared_settings(FOLDER),
    ROOT_URLCONF=__name__,
    INSTALLED_APPS=[f"django.contrib.{app}" for app in ("auth", "contenttypes", "sessions")],
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
    ],
)
django.setup()

from django.contrib.auth.models import User  # noqa: E402
from django.core.management import call_command  # noqa: E402
from django.db import connection, models  # noqa: E402
from django.http import HttpResponse, HttpResponseRedirect  # noqa: E402
from django.shortcuts import get_object_or_404  # noqa: E402
from django.template import Context, Engine  # noqa: E402
from django.urls import path  # noqa: E402


class Thread(models.Model):
    class Meta:
        app_label = "floor"


class Post(models.Model):
    thread = models.ForeignKey(Thread, models.CASCADE)
    author = models.ForeignKey(User, models.CASCADE)
    posted_at = models.DateTimeField(auto_now_add=True)
    html = models.TextField()

    class Meta:
        app_label = "floor"


def show(request, pk, template=Engine().from_string(TEMPLATE)):  # noqa: B008
    thread = get_object_or_404(Thread, pk=pk)
    if request.method == "POST":
        Post.objects.create(thread=thread, author=request.user, html=request.POST["body"])
        return HttpResponseRedirect(request.path)
    posts = Post.objects.filter(thread=thread).select_related("author")
    posts = posts.order_by("-pk" if "last" in request.GET else "pk")[: contender.PAGE]
    return HttpResponse(template.render(Context({"posts": posts, "name": request.user.username})))


urlpatterns = [path("<int:pk>/", show)]


def main():
    call_command("migrate", verbosity=0, stdout=sys.stderr)
    with connection.schema_editor() as editor:
        editor.create_model(Thread)
        editor.create_model(Post)
    users = [User.objects.create_user(f"writer{number}") for number in range(3)]
    for size in SIZES:
        thread = Thread.objects.create(pk=size)
        Post.objects.bulk_create(
            Post(thread=thread, author=users[n % 3], html=TEXTS[n % len(TEXTS)][1])
            for n in range(size)
        )
    client, first = contender.signed_in(users[1]), f"/{SIZES[0]}/"
    cases = {contender.FIRST_PAGE: contender.page_case(client, first, "<article")}
    for size in SIZES[1:]:
        cases[contender.last_page(size)] = contender.page_case(client, f"/{size}/?last", "<article")
    cases[contender.SEND] = contender.send_case(client, first, TEXTS, lambda text: {"body": text})
    contender.answer(cases, contender.page_weight(client, first))


main()
