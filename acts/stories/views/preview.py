"""The four pages of a preview: the overview, names, scenes and secrets."""

from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple

from django.contrib import messages
from django.core.paginator import Page
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from acts.stories import writes
from acts.stories.access import import_to_run
from acts.stories.casting import wanted_characters
from acts.stories.forms import BeginForm, ChoicesForm, NamesForm, ScenesForm
from acts.stories.models import State, StoryImport
from acts.stories.plan import Access, Kind
from acts.stories.previewing import Preview
from acts.stories.work import FILES_GONE
from kh_site.web.forms import posted, refusal_as_message, refusals_on
from kh_site.web.http import SignedInRequest, signed_in_action, signed_in_form, signed_in_page
from kh_site.web.paging import paged
from kh_site.web.versions import lock_if_sent, shown_in

ROWS_A_PAGE = 50
SECRETS_A_PAGE = 25
#: Of each list, on the overview.
FIRST_FEW = 5

PreviewPage = Callable[[SignedInRequest, StoryImport], HttpResponse]


class Step(NamedTuple):
    key: str
    label: str
    address: str


def while_previewed(view: PreviewPage) -> Callable[..., HttpResponse]:
    """At any other time, the import's own page says where it stands."""

    @wraps(view)
    def find(request: SignedInRequest, public_id: str) -> HttpResponse:
        found = import_to_run(request.viewer, public_id)
        lock_if_sent(request, found)
        if found.state == State.PREVIEW and found.folder.posts.exists():
            return view(request, found)
        if request.method == "POST":
            messages.warning(request, "That upload is no longer waiting, so nothing was changed.")
        return redirect(found)

    return find


def overview(request: SignedInRequest, found: StoryImport) -> HttpResponse:
    if not found.folder.posts.exists():
        context = {"land": found.land, "import": found, "refusal": FILES_GONE}
        return render(request, "acts/stories/import.html", context)
    form, choices_form = _begin_form(request, found), ChoicesForm(posted(request), found.choices)
    if form.is_valid() and choices_form.is_valid():
        with refusals_on(form):
            shown = shown_in(request.POST).get("preview")
            if choices_form.is_new:
                writes.read_again(
                    actor=request.user,
                    story_import=found,
                    choices=choices_form.choices(),
                    shown=shown,
                    **form.cleaned_data,
                )
                # In the address, since a message would not outlast the progress bar.
                return redirect(f"{found.get_absolute_url()}?dates=changed")
            writes.begin_import(
                actor=request.user, story_import=found, shown=shown, **form.cleaned_data
            )
            return redirect(found)
        found.refresh_from_db()
    preview, cast, folder = Preview(found), found.cast, found.folder
    scenes, wanted = preview.scenes(), wanted_characters(cast)
    secrets = folder.posts_with_secrets(0, FIRST_FEW)
    is_guessed = any(remark.settled_by for remark in cast.outline.remarks)
    return _page(
        request,
        found,
        "overview",
        form=form,
        version=writes.version_of_preview(found),
        choices_form=(is_guessed or any(found.choices.values())) and choices_form,
        narration=cast.names_that_are(Kind.NARRATION),
        talk=[name for name in cast.names_that_are(Kind.TALK) if name.posts],
        bots=cast.names_that_are(Kind.BOT),
        as_guests=preview.members_written_as_guests(),
        played=[(one, preview.roster.get(one.key)) for one in wanted if one.is_played],
        npcs=[one for one in wanted if not one.is_played],
        scenes=scenes[:FIRST_FEW],
        private=[one for one in scenes if one.access == Access.PRIVATE],
        left_out=sum(one.access == Access.LEFT_OUT for one in scenes),
        secrets=[preview.post(post, secrets_only=True) for post in secrets],
        samples=[preview.post(next(folder.posts_from(at))[0]) for at in cast.outline.samples],
    )


@signed_in_action
@while_previewed
def read_again(request: SignedInRequest, found: StoryImport) -> HttpResponse:
    form, rest = ChoicesForm(request.POST, found.choices), _begin_form(request, found)
    if form.is_valid():
        said = rest.cleaned_data if "me" in request.POST and rest.is_valid() else {}
        with refusal_as_message(request):
            writes.read_again(
                actor=request.user, story_import=found, choices=form.choices(), **said
            )
    else:
        messages.error(request, "Choose the time zone and the order from their lists.")
    return redirect(found)


@signed_in_form
@while_previewed
def names(request: SignedInRequest, found: StoryImport) -> HttpResponse:
    cast, roster = found.cast, Preview(found).roster
    page = paged(cast.outline.names, request.GET, ROWS_A_PAGE)
    form = NamesForm(posted(request), cast, list(page), roster)
    if form.is_valid():
        with refusals_on(form):
            writes.cast_names(actor=request.user, story_import=found, castings=form.castings)
            return _onward(request, found, page)
    characters = {one.name for one in roster.values()} | {*_planned_names(found)}
    return _page(request, found, "names", form=form, page=page, characters=sorted(characters))


@signed_in_form
@while_previewed
def scenes(request: SignedInRequest, found: StoryImport) -> HttpResponse:
    # Those that the files mark as private need the most thought, so they come first.
    listed = sorted(Preview(found).scenes(), key=lambda one: one.outline.privacy == "open")
    page = paged(listed, request.GET, ROWS_A_PAGE)
    form = ScenesForm(posted(request), found.cast, [one.outline for one in page if not one.here])
    if form.is_valid():
        with refusals_on(form):
            writes.choose_readers(actor=request.user, story_import=found, scenes=form.choices)
            return _onward(request, found, page)
    rows = [
        {"scene": one, **({} if one.here else form.row(one.outline.key, "access", "readers"))}
        for one in page
    ]
    characters = sorted(_planned_names(found))
    return _page(request, found, "scenes", form=form, page=page, rows=rows, characters=characters)


@signed_in_page
@while_previewed
def secrets(request: SignedInRequest, found: StoryImport) -> HttpResponse:
    count, preview = found.cast.outline.posts_with_secrets, Preview(found)
    page = paged(range(count), request.GET, SECRETS_A_PAGE)
    posts = found.folder.posts_with_secrets(max(0, page.start_index() - 1), page.end_index())
    shown = [preview.post(post, secrets_only=True) for post in posts]
    return _page(request, found, "secrets", page=page, secrets=shown)


def _begin_form(request: SignedInRequest, found: StoryImport) -> BeginForm:
    return BeginForm(posted(request), found.cast, found.land.scenes.stories().group_names())


def _planned_names(found: StoryImport) -> list[str]:
    return [one.name for one in found.cast.characters.values()]


def _onward(request: SignedInRequest, found: StoryImport, page: Page[Any]) -> HttpResponse:
    """The tabs and the pages are buttons of the form, so that nothing typed is left behind."""
    messages.success(request, "Saved.")
    for step in _steps(found):
        if step.key == request.POST.get("step"):
            return redirect(step.address)
    wanted = request.POST.get("page")
    return redirect(
        f"{request.path}?page={page.paginator.get_page(wanted).number}" if wanted else found
    )


def _steps(found: StoryImport) -> list[Step]:
    outline = found.cast.outline
    counts = {
        "names": len(outline.names),
        "scenes": len(outline.scenes),
        "secrets": outline.secrets,
    }
    return [Step("overview", "Overview", found.get_absolute_url())] + [
        Step(key, f"{key.title()} ({count})", reverse(f"story_{key}", args=[found.public_id]))
        for key, count in counts.items()
    ]


def _page(request: SignedInRequest, found: StoryImport, step: str, **more: object) -> HttpResponse:
    context = {"land": found.land, "import": found, "step": step, "outline": found.cast.outline}
    return render(request, f"acts/stories/{step}.html", context | more | {"steps": _steps(found)})
