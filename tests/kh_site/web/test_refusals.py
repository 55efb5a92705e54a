import pytest
from django.contrib.messages.storage import default_storage
from django.core.exceptions import ValidationError
from django.shortcuts import redirect

from kh_site.web.forms import refusal_as_message
from kh_site.web.refusals import RefusalMiddleware
from tests.support.tab import Tab

AS_A_BROWSER = {"Accept": "text/html,*/*;q=0.8"}


@pytest.mark.parametrize(
    ("action", "page"),
    [
        ("/desk/scenes/{}/publish/", "/desk/scenes/{}/"),
        ("/desk/scenes/{}/viviiix/roll/", "/desk/scenes/{}/"),
        ("/scenes/{}/reply/", "/scenes/{}/?page=last#end"),
        ("/scenes/{}/close/", "/scenes/{}/manage/"),
        ("/desk/viviiix/characters/{}/grow/", "/desk/"),
    ],
)
def test_the_address_of_an_action_leads_back_to_its_form(cast, action, page):
    action, page = (one.format(cast.scene.public_id) for one in (action, page))
    tab = Tab(cast.creator)
    assert (tab.get(action, headers=AS_A_BROWSER).url, tab.status) == (page, 200)
    assert (tab.get(action).status, tab.response["Allow"]) == (405, "POST")
    assert tab.follow("Back to the form").status == 200


@pytest.mark.parametrize(("body", "words"), [("", "Write something"), ("Hm.", "posted while")])
def test_a_refusal_takes_the_focus_without_javascript(cast, body, words):
    tab = Tab(cast.player1, cast.scene.get_absolute_url())
    cast.result()
    tab.submit("Send order", body=body)
    assert words in tab.page.select_one("[autofocus][tabindex]").text
    assert "#" not in tab.url


def test_a_refused_button_does_not_scroll_away_from_its_message(rf):
    def refuse(request):
        with refusal_as_message(request):
            raise ValidationError("No.")
        return redirect("/there/?page=last#end")

    request = rf.post("/")
    request.session = {}
    request._messages = default_storage(request)
    assert RefusalMiddleware(refuse)(request)["Location"] == "/there/?page=last"
