"""The writer who plays ordinary turns: an order, a roll and a result."""

from tests.deploy.faults.writer import Writer


class TurnWriter(Writer):
    """It has a Player's tab, and a tab of the Creator of a scene that several writers share."""

    def __init__(self, url, tally, *, scene, name, player, creator, mailed):
        super().__init__(url, tally)
        self.scene, self.name, self.mailed = scene, name, mailed
        self.player, self.creator = self.tab(player), self.tab(creator)

    def take_turn(self, number):
        turn = f"{self.name.replace(' ', '-')}-turn-{number}"
        self.read(self.player, f"{self.scene}?page=last")
        # With no `shown`, an order is not held back for what others sent in the meantime.
        typed = {"body": f"{turn} Leap!", "shown": ""}
        onward = self.post(f"order {turn}", self.player, "Send order", **typed)
        order = onward.partition("#post-")[2]
        self.read(self.creator, f"/desk{self.scene}?order={order}")
        onward = self.write(f"roll {turn}", self.creator, "Roll", question=turn)
        self.read(self.creator, onward)
        body = f"{turn} Over.\n\n[private={self.name}]Barely.[/private]\n\nThe gate holds."
        # Nor a result: several writers share a scene and its Creator.
        typed = {"body": body, "answers": order, "shown": ""}
        self.post(f"result {turn}", self.creator, "Publish", **typed)
        self.tally.consequences.append(f"mail {turn} to {self.mailed}")
