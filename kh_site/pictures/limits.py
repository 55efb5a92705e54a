"""The limits on a picture."""

BYTES_LIMIT = 20 * 2**20
PIXELS_LIMIT = 25_000_000
#: Above a phone's largest photograph. A JPEG can be decoded small, in a fraction of the memory.
JPEG_PIXELS_LIMIT = 52_000_000
#: For WebP and AVIF, whose decoders hold the picture three times over. 4096 × 4096 fits.
WEBP_PIXELS_LIMIT = 17_000_000
#: As in a JPEG. Each row and column costs memory beyond its pixels.
SIDE_LIMIT = 65_535
#: The text inside a PNG, once unpacked.
NOTES_LIMIT = 64 * 2**20
#: For the process that redraws a picture. With the site beside it, that fits in 512 MB.
MEMORY_LIMIT = 280 * 2**20
SECONDS_LIMIT = 120
