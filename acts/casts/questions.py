"""What a preview asks, once for the whole table, and the answers that it has been sent."""

from collections.abc import Mapping
from dataclasses import dataclass

from kh_site.web.versions import version_of


@dataclass(frozen=True)
class Question:
    #: The name of its field.
    name: str
    label: str
    #: The words of each answer, by its value.
    choices: Mapping[str, str]
    answer: str


class Questions:
    def __init__(self, sent: Mapping[str, str]) -> None:
        self.sent = sent
        #: Each question by its field's name, under the heading that it is shown below.
        self.asked: dict[str, dict[str, Question]] = {}

    def ask(self, topic: str, label: str, choices: Mapping[str, str], guess: str = "") -> str:
        """The answer that was sent, or else the guess. With neither, the question is open."""
        name = f"ask-{version_of(topic, label.casefold())}"
        answer = self.sent[name] if self.sent.get(name) in choices else guess
        self.asked.setdefault(topic, {}).setdefault(name, Question(name, label, choices, answer))
        return answer

    @property
    def open(self) -> list[Question]:
        return [one for topic in self.asked.values() for one in topic.values() if not one.answer]
