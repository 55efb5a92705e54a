"""The version of the format, and how much a Land file may hold."""

FORMAT = "kingdoms-and-honor-land"
#: Raise it with any change that an earlier release could not read.
VERSION = 1

FILE_BYTES = 2 * 2**30
UNPACKED_BYTES = 3 * 2**30
#: The id of each is kept in a temporary file while the Land file is read or written.
ROWS = 1_000_000
PICTURES = 20_000
LINE_BYTES = 4 * 2**20
#: Above a post's limit, which an order passes if it is rewritten and keeps its old secrets.
TEXT_LENGTH = 250_000


class Refused(Exception):
    """The file cannot be made or used. The message says why."""
