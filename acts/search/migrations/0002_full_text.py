"""The full-text index of `Wording.stems`. The database keeps it in step with the rows.

SQLite drops a table's triggers when a migration alters the table: make them again after one.
"""

from typing import Any

from django.db import migrations

ADD = "INSERT INTO search_stems (rowid, stems) VALUES (new.passage_id, new.stems);"
DROP = """INSERT INTO search_stems (search_stems, rowid, stems)
    VALUES ('delete', old.passage_id, old.stems);"""
MAKE = {
    "sqlite": [
        """CREATE VIRTUAL TABLE search_stems USING fts5(
            stems, content=search_wording, content_rowid=passage_id,
            tokenize=ascii, detail=none, columnsize=0
        )""",
        f"CREATE TRIGGER search_added AFTER INSERT ON search_wording BEGIN {ADD} END",
        f"CREATE TRIGGER search_dropped AFTER DELETE ON search_wording BEGIN {DROP} END",
        f"CREATE TRIGGER search_changed AFTER UPDATE ON search_wording BEGIN {DROP} {ADD} END",
    ],
    "postgresql": [
        """CREATE INDEX search_stems ON search_wording
            USING gin (array_to_tsvector(string_to_array(stems, ' ')))"""
    ],
}
UNMAKE = {
    "sqlite": [
        "DROP TRIGGER search_added",
        "DROP TRIGGER search_dropped",
        "DROP TRIGGER search_changed",
        "DROP TABLE search_stems",
    ],
    "postgresql": ["DROP INDEX search_stems"],
}


def running(statements: dict[str, list[str]]) -> Any:
    def run(apps: Any, editor: Any) -> None:
        for statement in statements[editor.connection.vendor]:
            editor.execute(statement)

    return run


class Migration(migrations.Migration):
    dependencies = [("search", "0001_initial")]
    operations = [migrations.RunPython(running(MAKE), running(UNMAKE))]
