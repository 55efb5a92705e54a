"""How much one upload may hold."""

MB = 1024 * 1024

MAX_UPLOAD_BYTES = 200 * MB
MAX_UNPACKED_BYTES = 500 * MB
MAX_FILES = 10_000
MAX_POSTS = 200_000
MAX_SCENES = 2_000
MAX_NAMES = 10_000
MAX_PICTURE_BYTES = 20 * MB
#: A saved page is held whole while it is read.
MAX_PAGE_BYTES = 10 * MB
MAX_PAGE_TAGS = 400_000
MAX_PAGE_START_TAGS = 200_000
MAX_PAGE_DEPTH = 200
#: One post, or one value of a JSON file. It is twenty of the site's longest posts.
MAX_POST_CHARACTERS = 1_000_000

#: Longer titles and names are shortened, and longer text goes on in another part.
TITLE_LENGTH = 140
NAME_LENGTH = 80
PART_LENGTH = 45_000
