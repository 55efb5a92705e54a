"""Files at the limits of what each reader takes, shaped to need the most memory."""

import io
import json
import zipfile
from base64 import encodebytes
from random import Random

from openpyxl import Workbook

from tests.support.long_story import WORDS

SHEET = '<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">'
#: One letter outside the first plane makes Python keep four bytes for every letter of a text.
WIDE = "🌧"
LONGEST_POST = "[b][i][u][s][quote]" + "a\n\n" * 16_600


def words(letters):
    return " ".join(Random(letters).choices(WORDS, k=letters // 5 + 2))[:letters].strip()


def workbook(rows):
    """Written directly, since openpyxl would take a minute."""
    empty, file = io.BytesIO(), io.BytesIO()
    Workbook().save(empty)
    cells = ("".join(f'<c t="inlineStr"><is><t>{one}</t></is></c>' for one in row) for row in rows)
    sheet = "".join(f"<row>{row}</row>" for row in cells)
    with zipfile.ZipFile(empty) as parts, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as whole:
        for name in parts.namelist():
            own = f"{SHEET}<sheetData>{sheet}</sheetData></worksheet>"
            whole.writestr(name, own if "sheet1" in name else parts.read(name))
    return file.getvalue()


def zipped(name, parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as whole, whole.open(name, "w") as member:
        for part in parts:
            member.write(part.encode())
    return file.getvalue()


def full_list():
    keywords, notes = words(480), words(1_950)
    rows = [[f"s {n}", 1, f"{keywords} {n}", f"{n} {notes} {WIDE}"] for n in range(10_000)]
    return "full.xlsx", workbook([["situation", "modifier", "keywords", "notes"], *rows])


def lists():
    heads = ",".join(f"c{n}" for n in range(47))
    cells = "".join(f"s{n},1{',abcdefghi' * 47}\n" for n in range(10_000))
    extra = {f"c{n}": "ab" for n in range(43)}
    entries = [{"situation": f"s{n}", "modifier": 1} | extra for n in range(10_000)]
    rows = "".join(f"<tr><td>s{n}{'<b>a</b>' * 23}<td>1" for n in range(10_000))
    return [
        ("wide.csv", f"situation,modifier,{heads}\n{cells}".encode()),
        ("wide.json", json.dumps(entries, separators=(",", ":")).encode()),
        ("page.html", f"<table><tr><th>situation<th>modifier{rows}</table>".encode()),
        full_list(),
    ]


def species():
    roots = "".join(f"S{n},Gestalt,,2d6,\n" for n in range(500))
    note = "word " * 90
    rows = "".join(f"S{n},T{k},Gestalt,2d{6 + k},{note}\n" for n in range(500) for k in range(19))
    return "species.csv", f"species,trait,parent,dice,description\n{rows}{roots}".encode()


def cast():
    heads = ",".join(f"c{n}" for n in range(249))
    rows = "".join(f"s{n}{',abcdefghi' * 249}\n" for n in range(1_999))
    return "cast.csv", f"name,{heads}\n{rows}".encode()


def saved_page():
    tag = "<br a=bc d=ef g=hi j=kl m=no p=qr s=tu v=wx y=za>ab"
    return "page.html", f"<html><body>{tag * 199_000}{WIDE}</body></html>".encode()


def stories():
    text, long = words(1_600), "word " * 95_000
    rows = [["A", "2020-02-01 10:00", f"{n} {text} {WIDE}"] for n in range(20_000)]
    posts = (f"A,2020-02-01 10:00,{n} {long}\n" for n in range(8))
    beside = (f'"k{n}":"{"a" * 2_000_000}",' for n in range(5))
    post = '"posts":[{"author":"A","time":"2020-02-01 10:00","text":"x"}]}'
    return [
        saved_page(),
        ("long.zip", zipped("story.csv", ["author,time,text\n", *posts])),
        ("notes.zip", zipped("story.json", ["{", *beside, post])),
        ("story.xlsx", workbook([["author", "time", "text"], *rows])),
    ]


def mails():
    bodies = [
        "<blockquote>" * 4 + "<b><i><u><s><sub><sup>" + f"a{WIDE}bcdefghijk<br>" * 99_000,
        "<br " + " ".join(f"a{n:x}=bc" for n in range(190_000)) + f">{WIDE}",
        "<blockquote><pre>" * 4 + f"{WIDE}&#10" * 240_000,
    ]
    top = b"Content-Type: text/html; charset=utf-8\nContent-Transfer-Encoding: base64\n\n"
    return [b"A: b\n" * 299_000, *(top + encodebytes(body.encode()) for body in bodies)]


def land_file(exported, picture):
    """An exported Land, filled up to the most rows with the longest ids, and given `picture`."""
    with zipfile.ZipFile(io.BytesIO(exported)) as whole:
        members = {name: whole.read(name) for name in whole.namelist()}
    manifest = json.loads(members["land-file.json"])
    more = 1_000_000 - sum(manifest["rows"].values())
    first = json.loads(members["conditions.jsonl"].splitlines()[0])
    lifted = first | {"lifted_at": first["noted_at"]}
    lines = (json.dumps(lifted | {"id": f"{n:040}"}) + "\n" for n in range(more))
    members["conditions.jsonl"] += "".join(lines).encode()
    manifest["rows"]["conditions"] += more
    members["land-file.json"] = json.dumps(manifest)
    members[next(name for name in members if name.startswith("pictures/"))] = picture
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as whole:
        for name, content in members.items():
            whole.writestr(name, content)
    return "land.zip", file.getvalue()
