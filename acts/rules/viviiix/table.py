"""Which die an Exclusive Skill tosses, and what each face is worth."""

from dataclasses import dataclass

from acts.rules.viviiix.stats import MOST_SKILL

WORST_MODIFIER = -3
LEAST_SIDES, MOST_SIDES = 2, 20


@dataclass(frozen=True)
class Row:
    skill: int
    sides: int
    #: The modifier for each face above the skill, lowest face first.
    over: tuple[int, ...]

    def __post_init__(self) -> None:
        if not LEAST_SIDES <= self.sides <= MOST_SIDES:
            raise ValueError(f"A die has from {LEAST_SIDES} to {MOST_SIDES} sides.")
        faces = max(0, self.sides - self.skill)
        if len(self.over) != faces:
            raise ValueError(
                f"A d{self.sides} has {faces} face{'' if faces == 1 else 's'} above {self.skill}, "
                f"so give {faces}, not {len(self.over)}."
            )
        if not all(WORST_MODIFIER <= modifier <= 0 for modifier in self.over):
            raise ValueError("A face above the skill is worth from −3 to 0.")

    @classmethod
    def simple(cls, skill: int, sides: int) -> "Row":
        """A face over the skill gives skill − face, and no less than −3."""
        above = range(skill + 1, sides + 1)
        return cls(skill, sides, tuple(max(WORST_MODIFIER, skill - face) for face in above))

    @property
    def modifiers(self) -> list[int]:
        """The roll modifier of each face, from 1 up."""
        return [*range(1, min(self.skill, self.sides) + 1), *self.over]

    def modifier(self, face: int) -> int:
        return self.modifiers[face - 1]


#: Only the d6 for 3–4 is published. The other dice are inferred from the modifier's range.
RECONSTRUCTION = tuple(
    Row.simple(skill, max(4, 2 * ((skill + 1) // 2) + 2)) for skill in range(MOST_SKILL + 1)
)
