"""What is kept of each release, in a folder named for it, and how both sides read a site."""

from pathlib import Path

KEPT = Path(__file__).parent
RELEASES = sorted(folder for folder in KEPT.glob("[0-9]*") if folder.is_dir())
#: The cookie of player1, who is signed in.
SESSION_KEY = "kept" * 8
FORMS = ("csv", "xlsx", "json")

#: For each account and for a visitor, the words that they may read in each Land.
READINGS = r"""
import hashlib, json, re
from kh_site.lands.viewer import Viewer
found = {}
for user in [None, *User.objects.order_by("pk")]:
    for land in Land.objects.order_by("pk"):
        passages = Passage.objects.ever_visible_to(Viewer(user)).filter(post__scene__land=land)
        words = re.findall(r"\w+", " ".join(passages.values_list("text", flat=True)))
        digest = hashlib.sha256(" ".join(words).encode()).hexdigest()[:16]
        found[f"{user} in {land.slug}"] = f"{len(words)} words, {digest}"
print(json.dumps(found))
"""


def export_paths(site):
    """The address of each export of Saltmere, by the name of its kept file."""
    own = "DifficultyList.objects.filter(land__slug='saltmere').order_by('pk')[0].public_id"
    bases = {"list": f"difficulty/lists/{site.python(f'print({own})')}", "species": "species"}
    return {
        f"{kind}.{form}": f"/lands/saltmere/{base}/export.{form}"
        for kind, base in bases.items()
        for form in FORMS
    }
