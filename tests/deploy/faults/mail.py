"""The writer who plays by mail, and the ledger of the mail that the site has sent."""

import re
from collections import Counter, defaultdict

from tests.deploy.faults.writer import OccasionalWriter
from tests.support.mail_programs import PROGRAMS, part_of, reply


class MailWriter(OccasionalWriter):
    """It answers the mail that opened its scene. The mailbox's server acknowledges a reply."""

    job = "fetch_replies"

    def __init__(self, url, tally, smtp, imap, *, address):
        super().__init__(url, tally)
        self.smtp, self.imap, self.address = smtp, imap, address

    def play(self):
        self.tally.consequences.append(f"mail opening to {self.address}")
        self.opening = self.wait_until(
            lambda: next((one for one in self.smtp.messages if one["To"] == self.address), None)
        )
        super().play()

    def take_turn(self, number):
        for program in PROGRAMS:
            name = f"{program.__name__}-{number}"
            self.imap.deliver(reply(self.opening, f"{name} Leap!", program))
            self.tally.acknowledged.append(f"reply {name}")
        self.wait_until(lambda: self.imap.count() == 0)


def mail_ledger(messages):
    """How many different mails told each reader of each result, and how many were copies."""
    ids = defaultdict(set)
    for mail in messages:
        told = re.search(r"(\S+) Over\.", part_of(mail, "plain"))
        ids[f"mail {told[1] if told else mail['Subject']} to {mail['To']}"].add(mail["Message-ID"])
    stored = Counter({what: len(different) for what, different in ids.items()})
    return stored, len(messages) - stored.total()
