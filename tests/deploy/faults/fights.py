"""The writer who runs a fight: a round, and a result that changes a sheet."""

from collections import Counter

from tests.deploy.faults.database import select
from tests.deploy.faults.writer import Writer


class FightWriter(Writer):
    def __init__(self, url, tally, *, scene, name, sheet, creator):
        super().__init__(url, tally)
        self.desk, self.name, self.sheet = f"/desk{scene}", name, sheet
        self.creator = self.tab(creator)

    def play(self):
        super().play()
        # No result follows this one, so it must never reach the sheet.
        self._stage(f"{self.name}-unpublished")

    def take_turn(self, number):
        name = f"{self.name}-round-{number}"
        self.read(self.creator, f"{self.desk}fight/?table=1")
        self.write(f"round {name}", self.creator, f"Roll round {number}", within="#resolution")
        self._stage(name)
        self.read(self.creator, f"{self.desk}fight/")
        self.post(f"result {name}", self.creator, "Publish", body=f"{name} Steel rings.")
        self.tally.consequences.append(f"possession {name}")

    def _stage(self, name):
        self.read(self.creator, f"{self.desk}characters/{self.sheet}/")
        self.write(f"change {name}", self.creator, "Give it", possession=name)


def changes_out_of_step(site):
    """Rounds with a result and no change to the sheet, or the reverse, at this moment."""
    results = "SELECT source FROM scenes_revision WHERE source LIKE 'Fight%-round-%'"
    # One statement, so that both are read at the same moment.
    rows = select(site, f"SELECT name FROM sheets_possession UNION ALL {results}")
    times = Counter(words.split()[0] for (words,) in rows)
    return [f"change {name}" for name, count in times.items() if count != 2]
