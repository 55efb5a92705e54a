import io
import json
import random
import zipfile
from contextlib import suppress
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook
from openpyxl.styles import PatternFill

from acts.difficulty.exchange import COLUMNS, lines_in, rows_of
from acts.difficulty.ruling import Ruling
from kh_site.sharing.files.grid import Refused
from kh_site.sharing.files.reading import read_source, read_table
from kh_site.sharing.files.text import decode
from kh_site.sharing.files.writing import write_table
from tests.support.zips import in_little_memory, with_understated_member

CLEAN = "situation,modifier,per,unit\nCafé brawl,2,,\nRunning jump,-1,2.5,feet\n"
MEANT = [Ruling("Café brawl", 2), Ruling("Running jump", -1, Decimal("2.5"), "feet")]


def read(data):
    data = data.encode() if isinstance(data, str) else data
    return [line.ruling for line in lines_in(read_table(data, COLUMNS))]


def workbook(*rows, merge=None):
    book, out = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    if merge:
        book.active.merge_cells(merge)
    book.save(out)
    return out.getvalue()


def shaded_to_the_last_column():
    book, out = load_workbook(io.BytesIO(workbook(*TABLE))), io.BytesIO()
    for column in (5, 300, 16_384):
        book.active.cell(1, column).fill = PatternFill("solid", fgColor="DDDDDD")
    book.save(out)
    return out.getvalue()


def in_strict_open_xml():
    out = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook(*TABLE))) as usual,
        zipfile.ZipFile(out, "w") as strict,
    ):
        for name in usual.namelist():
            part = usual.read(name).replace(b"<workbook ", b'<workbook conformance="strict" ')
            for kind in (b"spreadsheetml", b"officeDocument"):
                old = b"http://schemas.openxmlformats.org/%b/2006/" % kind
                part = part.replace(old, b"http://purl.oclc.org/ooxml/%b/" % kind)
            strict.writestr(name, part)
    return out.getvalue()


TABLE = [
    ["situation", "modifier", "per", "unit"],
    ["Café brawl", 2],
    ["Running jump", -1, 2.5, "feet"],
]
AS_SAVED = {
    "XLSX, shaded": shaded_to_the_last_column(),
    "XLSX, strict": in_strict_open_xml(),
    "DOS, in UTF-16": (CLEAN + "\x1a").encode("utf-16-be"),
    "DOS": CLEAN.encode("cp1252") + b"\x1a",
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";").replace("2.5", "2,5"),
    "tabs": CLEAN.replace(",", "\t"),
    "stated separator": "sep=;\n" + CLEAN.replace(",", ";"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "title": "Our rulings; second edition\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,,\n\n"),
    "signs": CLEAN.replace(",2,", ",+2.0,").replace("-1", "−1"),
    "full-width digits": CLEAN.replace(",2,", ",２,"),
    "other names": "Units,MOD ,Name,For every\n,2,Café brawl,\nfeet,– 1,Running jump,2.5",
    "exponent": CLEAN.replace("2.5", "2.5E+00"),
    "exponent in a modifier": CLEAN.replace("-1", "-1E+00").replace(",2,", ",2.00E+00,"),
    "brackets for a minus": CLEAN.replace("-1", "(1.00)"),
    "minus behind": CLEAN.replace("-1", "1-"),
    "short rows": CLEAN.replace(",2,,", ",2"),
    "repeated": CLEAN + CLEAN,
    "total": CLEAN + "Total,1,2.5,\n",
    "fenced": f"```csv\n{CLEAN}```\n",
    "lined up": 'situation , modifier, per, unit\n"Café brawl"  , 2\nRunning jump, -1, 2.5, feet',
    "decomposed": CLEAN.replace("é", "e\u0301"),
    **{
        name: CLEAN.encode(name)
        for name in ("utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32", "cp1252")
    },
    "JSON": json.dumps(
        [
            {"Situation": "Café brawl", "modifier": "+2", "per": None},
            {"situation": "Running jump", "modifier": -1.0, "per": 2.5, "unit": "feet"},
        ]
    ),
    "XLSX": workbook(
        ["Rulings"],
        [],
        [None, "Situation", "Modifier", "Per", "Unit"],
        [None, "Café brawl", 2.0],
        [None, "Running jump", "−1", 2.5, "feet"],
    ),
}


@pytest.mark.parametrize("way", AS_SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(way):
    assert read(AS_SAVED[way]) == MEANT


@pytest.mark.parametrize(
    ("data", "said"),
    [
        ("", "empty"),
        ("situation,notes\nFog,thick", "no “modifier” column"),
        ("situation,modifier\nFog,-1.5", "Row 2, column B (modifier): “-1.5” is not a whole"),
        ("Title\n\nsituation,modifier\nFog,", "Row 4, column B (modifier): Give a modifier"),
        ("situation,modifier\n,1", "Row 2, column A (situation): Name the situation"),
        ("situation,modifier\nFog,1\nfog,2", "Row 3, column A (situation): “fog” is also at row 2"),
        ("situation,mod,value\nFog,1,2", "column B (mod) and column C (value) could each be"),
        ("situation,penalty\nFog,2", "could be −2 or +2"),
        ("situation,modifier\nFog, thick,1", "Row 2, column C: “1” is under no heading"),
        ('situation,modifier\n"Fog,1\nRain,2', "Row 2: a quotation mark"),
        ("situation,modifier,per\nFog,1,1.000", "could be 1000 or 1"),
        ("situation,modifier,per\nFog,1,0", "column C (per): A step is more than 0"),
        ("situation,modifier,beyond\nFog,1,3", "no per column"),
        ("situation,modifier\nFog,1000", "from −999 to 999"),
        ("situation,modifier\nFog,1\n濃霧、雨,2".encode("shift_jis"), "Line 3"),
        ('[{"situation": "Fog", "modifier": 1,}]', "Line 1, column"),
        ('[{"situation": "Fog", "modifier": true}]', "Item 1, “modifier”"),
        ('[{"situation": "Fog", "modifier": 1, "modifier": 2}]', "twice"),
        ('// Ours\n[{"situation": "Fog"}]', "Line 1, column 1: JSON cannot hold a comment"),
        pytest.param("[" * 100_000, "nested too deeply", id="nested"),
        (b"PK\x03\x04 and then nothing", "damaged"),
        (b"\xd0\xcf\x11\xe0", "old or password-protected"),
    ],
)
def test_a_doubtful_file_is_refused_with_its_place_and_cause(data, said):
    with pytest.raises(Refused) as refusal:
        read(data)
    assert said in str(refusal.value)


def test_ten_thousand_rows_are_read_and_one_more_is_refused():
    rows = "situation,modifier\n" + "".join(f"Case {n},1\n" for n in range(10_000))
    assert len(read(rows)) == 10_000
    with pytest.raises(Refused, match="10,000 rows"):
        read(rows + "One more,1\n")


def test_five_megabytes_is_the_limit_and_a_workbook_may_not_unpack_to_any_size():
    with pytest.raises(Refused, match="5 MB"):
        read(CLEAN + " " * 5 * 2**20)
    for name, padding in [
        ("xl/padding.xml", " " * 5 * 2**20),
        ("xl/worksheets/sheet2.xml", " " * 40 * 2**20),
        ("xl/worksheets/sheet2.xml", "<c/>" * 1_500_000),
    ]:
        packed = io.BytesIO(workbook(["situation", "modifier"]))
        with zipfile.ZipFile(packed, "a", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(name, padding)
        with pytest.raises(Refused, match="once unpacked"):
            read(packed.getvalue())


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2])
def test_a_workbook_is_unpacked_no_further_than_its_stated_size(method):
    data = with_understated_member("xl/padding.xml", method=method, into=workbook(*TABLE))
    with in_little_memory(), pytest.raises(Refused, match="damaged"):
        read(data)


def test_a_category_merged_down_a_column_belongs_to_each_row():
    rows = [["category", "situation", "modifier"], ["Weather", "Fog", -2], [None, "Rain", -1]]
    assert [each.category for each in read(workbook(*rows, merge="A2:A3"))] == ["Weather"] * 2


def test_a_column_that_is_not_read_is_named():
    assert "“Page”" in read_table(b"situation,modifier,Page\nFog,1,12", COLUMNS).remarks[0]


def test_a_formula_stays_text_in_a_spreadsheet():
    rows = rows_of([Ruling("=1+1", -1, notes="@home")])
    sheet = load_workbook(io.BytesIO(write_table("xlsx", COLUMNS, rows, {}))).active
    assert (sheet["A2"].value, sheet["A2"].data_type, sheet["B2"].value) == ("=1+1", "s", -1)
    assert "'=1+1,-1,,,,,,'@home" in write_table("csv", COLUMNS, rows, {}).decode()


TEXT = st.text("=+-@'\",;|#1aÞ🐎", min_size=1, max_size=6)


@pytest.mark.parametrize("form", ["csv", "xlsx", "json"])
@settings(max_examples=25)
@given(situation=TEXT, first=TEXT, second=TEXT)
def test_any_text_survives_a_round_trip(form, situation, first, second):
    rulings = [
        Ruling(situation, -1, Decimal("0.5"), "feet", 3, first, second, f"{first}\n{second}")
    ]
    assert read(write_table(form, COLUMNS, rows_of(rulings), {})) == rulings


def test_a_value_past_the_last_column_is_still_refused():
    with pytest.raises(Refused, match="past 250 columns"):
        read(workbook(*TABLE, ["Fog", 1, *[None] * 300, "far"]))


def test_only_filled_cells_count_against_their_limit():
    def rows(cell):
        return b"situation,modifier\n" + (b"Fog,1" + cell * 249 + b"\n") * 2_000

    assert len(read_source(rows(b","), COLUMNS).grids[0].rows) == 2_001
    with pytest.raises(Refused, match="over 500,000 filled cells"):
        read_source(rows(b",a"), COLUMNS)


def test_the_shortest_files_keep_their_signs_in_every_encoding():
    """A guess by the look of the text reads a lone “−3” in UTF-8 as Windows-1252."""
    words = [
        "−3",
        "½ cover",
        "10°",
        "£5",
        "×2",
        "Élan",
        "ÀÉÎ",
        "“so”",
        "…",
        "Łódź",
        "日本語",
        "🐈",
        "→",
    ]
    chance = random.Random(1)
    for _ in range(150):
        rows = [f"{word},1" for word in chance.sample(words, chance.choice([1, 1, 2, 5]))]
        text = "\n".join(["situation,modifier", *["Plain row,2"] * chance.choice([0, 40]), *rows])
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"):
            with suppress(UnicodeEncodeError):
                assert decode(text.encode(encoding)) == text, encoding
