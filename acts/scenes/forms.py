from kh_site import prose
from kh_site.web.forms import TextField


def body_field(label: str, rows: int = 10) -> TextField:
    """The text of a post, for the composer."""
    return TextField(
        label=label,
        limit=prose.POST_LIMIT,
        rows=rows,
        error_messages={"required": "Write something first."},
    )
