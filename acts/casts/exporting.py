"""A Land's Characters as the rows of a table, and the sample table."""

from acts.casts import sheets as column
from acts.casts.sheets import Sheets

Cells = dict[str, str | int]

#: A spreadsheet cuts a longer cell short.
XLSX_CELL_LIMIT = 32_767
SAMPLE: list[Cells] = [
    {
        column.NAME: "Joselle",
        column.KIND: column.PC,
        column.SPECIES: "Human",
        column.TAGLINE: "A roof-runner who owes the wrong people.",
        column.DESCRIPTION: "Small, quick and always out of breath.",
        column.POSSESSIONS: "Rope, 50 feet; A forged pass",
    },
    {
        column.NAME: "Sergeant Brack",
        column.KIND: column.NPC,
        column.SPECIES: "Human",
        column.GROUP: "The Watch",
        column.KNOWN: column.NO,
        column.NOTES: "Takes bribes from the harbour guild.",
        column.CONDITIONS: "Old limp -1",
    },
]


def cast_rows(sheets: Sheets) -> list[Cells]:
    """Players' Characters first, and then NPCs by group."""
    rows = map(sheets.cells, sheets.read(sheets.roster()).values())
    return sorted(
        rows,
        key=lambda row: (
            row[column.KIND] != column.PC,
            str(row[column.GROUP]).casefold(),
            str(row[column.NAME]).casefold(),
        ),
    )


def sample_rows(sheets: Sheets) -> list[Cells]:
    names = [*sheets.values, *sheets.lists]
    return [
        {name: (common | dict(own)).get(name, "") for name in names}
        | {heading: own.get(name, "") for heading, name in sheets.numbers.items()}
        for common, own in zip(SAMPLE, sheets.game.sample, strict=True)
    ]


def too_long_for_xlsx(rows: list[Cells]) -> list[str]:
    return [
        f"{row[column.NAME]} ({name})"
        for row in rows
        for name, cell in row.items()
        if len(str(cell).encode("utf-16-le")) > 2 * XLSX_CELL_LIMIT
    ]
