"""Past Acts of Kingdoms and Honor, whose dice the story already knows."""

from acts.demo.stage import Stage, loaded
from acts.difficulty.uses import Pick
from acts.games.kingdoms.attempt import Attempt
from acts.games.kingdoms.writes import roll_act
from acts.rules.kingdoms.modifiers import Item
from acts.scenes.models import Order


def rule(
    stage: Stage,
    order: Order,
    question: str,
    skill: str,
    faces: tuple[int, int],
    *,
    strategy: int = 0,
    writing: int = 0,
    creation: str = "",
    difficulty: dict[str, int] | None = None,
) -> None:
    stage.wait(0.4)
    character = order.post.character
    assert character is not None
    attempt = Attempt(
        character=character,
        order=order,
        skills=[character.skills.get(name=skill)],
        strategies=[Item("A good plan", strategy)] if strategy else [],
        writing=writing,
        creativity=2 if creation else 0,
        creation=creation,
        difficulties=[Pick(label, value) for label, value in (difficulty or {}).items()],
    )
    creator, die = order.scene.land.keeper, loaded(*faces)
    roll_act(actor=creator, scene=order.scene, attempt=attempt, question=question, die=die)
