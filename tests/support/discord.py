"""A Discord webhook server on loopback, which refuses what Discord refuses, with its codes."""

import json
import re
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

from tests.support.servers import QuietHandler, WebServer

ROUTE = re.compile(r"/api/webhooks/(?P<hook>\d+)/(?P<token>[\w-]+)(?:/messages/(?P<message>\d+))?")
TOKEN = "zzhooktoken"


def refusal(status, code):
    return status, {}, {"code": code, "message": "Refused"}


def is_too_long(embed):
    lengths = [len(embed["title"]), len(embed["description"]), len(embed["footer"]["text"])]
    limits = zip(lengths, (256, 4096, 2048), strict=True)
    return sum(lengths) > 6000 or any(length > most for length, most in limits)


class DiscordStandIn(WebServer):
    """Notes each call in `calls`. Any `answers` (status, headers, body) lined up come first.

    `webhooks` holds the messages that each has in its channel, by id. Delete a key to delete one.
    """

    def __init__(self):
        self.calls, self.answers, self.webhooks = [], [], {"1": {}, "2": {}}
        self.is_forum = self.is_archived = False
        stand_in = self

        class Handler(QuietHandler):
            def answer(self):
                raw = self.read_body()
                status, headers, body = stand_in.answer(self.command, self.path, self.headers, raw)
                self.reply(status, headers, b"" if status == 204 else json.dumps(body).encode())

            do_GET = do_POST = do_PATCH = do_DELETE = answer

        super().__init__(Handler)
        self.url, self.other_url = (f"{self.origin}/api/webhooks/{n}/{TOKEN}" for n in (1, 2))

    def channel(self, webhook="1"):
        return [sent["embeds"][0]["description"] for sent in self.webhooks[webhook].values()]

    def answer(self, method, path, headers, raw):
        sent = json.loads(raw) if raw else None
        text = json.dumps(sent, ensure_ascii=False)
        self.calls.append(SimpleNamespace(method=method, path=path, json=sent, text=text))
        if self.answers:
            return self.answers.pop(0)
        route, query = ROUTE.fullmatch(urlsplit(path).path), parse_qs(urlsplit(path).query)
        is_json = headers["Content-Type"] == "application/json"
        if not headers.get("User-Agent", "").startswith("DiscordBot ("):
            return refusal(403, 40333)
        if not route or route["hook"] not in self.webhooks:
            return refusal(404, 10015 if route else 0)
        if route["token"] != TOKEN:
            return refusal(401, 50027)
        if is_json and not raw:
            return refusal(400, 50109)
        if method != "DELETE" and not (is_json and sent.get("embeds")):
            return refusal(400, 50006)
        if sent and any(map(is_too_long, sent["embeds"])):
            return refusal(400, 50035)
        return self._carry_out(method, self.webhooks[route["hook"]], route["message"], query, sent)

    def _carry_out(self, method, messages, message_id, query, sent):
        if method == "POST":
            if self.is_forum and "thread_id" not in query:
                return refusal(400, 220001)
            message_id = str(1000 + len(self.calls))
        elif message_id not in messages or (self.is_forum and "thread_id" not in query):
            return refusal(404, 10008)
        elif self.is_archived:
            return refusal(400, 50083)
        if method == "DELETE":
            del messages[message_id]
            return 204, {}, None
        messages[message_id] = sent
        is_answered = method == "PATCH" or query.get("wait") == ["true"]
        return (200, {}, {"id": message_id}) if is_answered else (204, {}, None)
