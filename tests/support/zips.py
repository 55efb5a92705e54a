"""A ZIP that understates a member's size, and a check on what reading it takes."""

import io
import tracemalloc
import zipfile
from contextlib import contextmanager

MB = 2**20


def with_understated_member(name, start=b"", *, method=zipfile.ZIP_DEFLATED, into=b""):
    """The member holds `start` and 40 MB of spaces, and is listed as 1 MB."""
    file = io.BytesIO(into)
    with zipfile.ZipFile(file, "a", method) as archive:
        archive.writestr(name, start + b" " * 40 * MB)
        archive.getinfo(name).file_size = MB
    return file.getvalue()


@contextmanager
def in_little_memory():
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < 20 * MB
    finally:
        tracemalloc.stop()
