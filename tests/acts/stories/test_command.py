"""`kh story import`, which has no preview."""

import io

import pytest
from django.core.management import CommandError, call_command

from acts.stories.models import StoryImport
from characters.sheets.writes import create_character
from tests.acts.stories.test_importing import FORD
from tests.support.stories import old_posts, read_by, row, table, undo


def run_command(tmp_path, *rows, land="saltmere"):
    (path := tmp_path / "story.csv").write_bytes(table(*rows).read())
    out = io.StringIO()
    call_command("story", "import", land, str(path), stdout=out, stderr=io.StringIO())
    return out.getvalue()


def test_the_command_imports_once_and_can_be_undone_on_the_site(cast, tmp_path):
    assert "Posts added: 6 of 6" in run_command(tmp_path, *FORD)
    assert "Posts added: 0 of 6" in run_command(tmp_path, *FORD)
    assert str(old_posts()[0].author) == "marrow (guest)"
    undo(StoryImport.objects.earliest("pk"))
    assert not old_posts().exists()


def test_the_command_gives_no_secret_to_a_character_on_a_guess(cast, tmp_path):
    wen = create_character(actor=cast.creator, land=cast.land, name="Brother Wen")
    run_command(tmp_path, *FORD, row("Hm.", "kit", "Bram Stoker"), row("A key.", to="Bram Stoker"))
    assert "A key." in read_by(cast.creator)
    assert "A key." not in read_by(cast.player2)
    wen.refresh_from_db()
    assert wen.is_npc


def test_the_command_names_what_is_wrong(cast, tmp_path):
    with pytest.raises(CommandError, match="no Land at /lands/nowhere/"):
        run_command(tmp_path, *FORD, land="nowhere")
    with pytest.raises(CommandError, match=r"story\.csv|No posts"):
        run_command(tmp_path)
    assert not StoryImport.objects.exists()
