import re

from django.conf import settings

from kh_site.manual.pages import NAMES
from tests.support.tab import Tab


def test_help_is_a_click_away_and_every_link_in_it_leads_somewhere(cast):
    tab = Tab(cast.player1, cast.scene.get_absolute_url()).follow("Help")
    assert "Taking a turn" in tab.text
    pages = {f"/help/{name}/": Tab(None, f"/help/{name}/").page for name in NAMES}
    for here, page in pages.items():
        for link in page.select(".manual a[href]:not([href^=http])"):
            path, _, anchor = link["href"].partition("#")
            target = pages.get(path or here)
            assert target, (here, link)
            assert not anchor or target.find(id=anchor), (here, link)


def test_every_link_between_the_docs_leads_to_a_file():
    root = settings.ASSETS_DIR
    for page in [root / "README.md", *root.glob("docs/*.md")]:
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
            assert (page.parent / target).exists(), (page.name, target)
