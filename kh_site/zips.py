"""What the readers of uploaded ZIPs share."""

import zlib
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

#: What zipfile raises for bytes that are not as they were written.
DAMAGE = (BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, RuntimeError, ValueError)


def is_plainly_packed(member: ZipInfo) -> bool:
    """Other methods unpack without a bound, whatever size is stated or asked for."""
    return member.compress_type in (ZIP_STORED, ZIP_DEFLATED)


def read_member(archive: ZipFile, member: ZipInfo) -> bytes:
    """No further than its stated size. `ZipFile.read` would unpack a gigabyte before it looked."""
    if not is_plainly_packed(member):
        raise BadZipFile(f"{member.filename} is packed in an unusual way.")
    with archive.open(member) as stream:
        return stream.read(member.file_size)


def folder_of(archive: ZipFile, name: str) -> str | None:
    """The prefix of the topmost file of this name. Zipped again, a ZIP often gains a folder."""
    found = [path for path in archive.namelist() if f"/{path}".endswith(f"/{name}")]
    return min(found, key=len).removesuffix(name) if found else None
