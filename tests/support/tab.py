"""A browser tab with no JavaScript: it follows links and fills in the forms that a page has."""

from functools import cached_property
from urllib.parse import urljoin

from bs4 import BeautifulSoup
from django.test import Client


class Tab:
    def __init__(self, user=None, url=None, client=None):
        self.client = client or Client(enforce_csrf_checks=True)
        self.url = "/"
        if user:
            self.client.force_login(user)
        if url:
            self.get(url)

    def get(self, url, **options):
        return self._show(url, self.client.get(url, follow=True, **options))

    def follow(self, label):
        links = [a for a in self.page.select("a[href]") if _label(a) == label]
        assert links, f"no link reads {label!r} on {self.url}"
        return self.get(urljoin(self.url, links[0]["href"]))

    def submit(self, label, within=None, **typed):
        return self.send(*self.fill(label, within, **typed))

    def fill(self, label, within=None, **typed):
        """What pressing the button would send, as (method, url, data). `within` is a selector."""
        area = self.page.select_one(within) if within else self.page
        buttons = [b for b in area.select("button:not([type=button])") if _label(b) == label]
        assert buttons, f"no button reads {label!r} on {self.url}"
        button = buttons[0]
        form = (
            self.page.find(id=button["form"]) if button.get("form") else button.find_parent("form")
        )
        fields = form.select("input[name], select[name], textarea[name]")
        if form.get("id"):
            fields += self.page.select(f":is(input, select, textarea)[name][form='{form['id']}']")
        missing = typed.keys() - {field["name"] for field in fields}
        assert not missing, f"the form has no field called {missing}"
        data = {}
        for field in fields:
            data.setdefault(field["name"], []).extend(_values(field))
        if button.get("name"):
            data[button["name"]] = [button.get("value", "")]
        url = urljoin(self.url, button.get("formaction") or form.get("action") or "")
        return button.get("formmethod") or form.get("method", "get"), url, data | typed

    def send(self, method, url, data):
        return self._show(url, getattr(self.client, method.lower())(url, data, follow=True))

    def value(self, name):
        """What a field of the page holds."""
        values = [v for field in self.page.select(f"[name='{name}']") for v in _values(field)]
        return values[0] if values else None

    @cached_property
    def page(self):
        return BeautifulSoup(self.html, "lxml")

    @property
    def text(self):
        return " ".join(self.page.get_text(" ").split())

    def text_in(self, selector):
        return " ".join(self.page.select_one(selector).get_text(" ").split())

    @property
    def changed_to(self):
        """What a refused form says that others have written meanwhile."""
        return [one.text for one in self.page.select(".changed-to")]

    def _show(self, url, response):
        for location, _ in response.redirect_chain:
            url = urljoin(url, location)
        self.url, self.response, self.status = url, response, response.status_code
        self.html = "" if response.streaming else response.content.decode(errors="replace")
        vars(self).pop("page", None)
        return self


def _label(element):
    words = [text for text in element.strings if text.parent.name != "kbd"]
    return element.get("aria-label") or " ".join("".join(words).split())


def _values(field):
    if field.has_attr("disabled"):
        return []
    if field.name == "textarea":
        return [field.text.removeprefix("\n")]
    if field.name == "select":
        chosen = field.select("option[selected]")
        if not chosen and not field.has_attr("multiple"):
            chosen = field.select("option")[:1]
        return [option.get("value", option.text) for option in chosen]
    if field.get("type") in ("checkbox", "radio"):
        return [field.get("value", "on")] if field.has_attr("checked") else []
    return [] if field.get("type") == "file" else [field.get("value", "")]
