"""Stores the pictures of an import's posts, each once and redrawn like any upload."""

from datetime import datetime

from django.core.exceptions import ValidationError

from acts.stories.composing import picture_in_words
from acts.stories.models import StoryImport
from acts.stories.reading import records
from kh_site import prose
from kh_site.pictures.encoding import encode
from kh_site.pictures.models import Picture
from kh_site.pictures.writes import ALT_LIMIT, save_picture

NO_DESCRIPTION = "A picture from the old site"


class Pictures:
    def __init__(self, story_import: StoryImport) -> None:
        self.story_import = story_import
        rows = story_import.pictures.select_related("picture")
        self.by_name = {row.name: row.picture for row in rows}

    def line_for(self, shown: records.Picture, at: datetime, used: dict[str, Picture]) -> str:
        """Its markup, or words if it cannot be read. It is added to `used`."""
        alt = " ".join(shown.description.split())[:ALT_LIMIT] or NO_DESCRIPTION
        if shown.path and shown.path not in self.by_name:
            self.by_name[shown.path] = self._store(shown.path, alt, at)
        if (picture := self.by_name.get(shown.path)) is None:
            return picture_in_words(shown)
        used[picture.public_id] = picture
        return prose.picture_markup(picture.public_id, alt, (picture.width, picture.height))

    def _store(self, name: str, alt: str, at: datetime) -> Picture | None:
        story_import, picture = self.story_import, None
        try:
            with (story_import.folder.pictures / name).open("rb") as file:
                encoded = encode(file)
        except ValidationError:
            pass
        else:
            # Dated like its post, it takes nothing from the day's allowance of pictures.
            picture = save_picture(story_import.land, story_import.run_by, encoded, alt, at=at)
        story_import.pictures.create(name=name, picture=picture)
        return picture
