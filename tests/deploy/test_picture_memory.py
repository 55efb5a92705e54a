"""The largest pictures, sent four at once to a real server."""

import io
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from django.core.exceptions import ValidationError
from PIL import Image

from kh_site.pictures import encoding
from tests.support.memory import lossless_webp, megabytes_of, picture

MB = 2**20


def test_the_largest_pictures_at_once_keep_a_small_site_within_512_mb(new_site):
    site = new_site("sqlite", with_demo=True)
    png, thin = picture(5000, "PNG", compress_level=1), io.BytesIO()
    Image.new("1", (1, 25_000_000)).save(thin, "PNG")
    rounds = [
        [(png, "stored")] * 4,
        [
            (lossless_webp(4096), "stored"),
            (picture(5990, "JPEG", "RGB"), "stored"),
            (lossless_webp(5000), "17 million if it is a WebP"),
            (thin.getvalue(), "65,535 pixels on a side"),
        ],
    ]

    def upload(tab, content):
        file = io.BytesIO(content)
        file.name = "map"
        token = tab.client.cookies["csrftoken"].value
        form = {"csrfmiddlewaretoken": token, "picture": file, "alt": "A map"}
        response = tab.client.post("/lands/saltmere/pictures/", form)
        return "stored" if response.status_code == 302 else response.content.decode()

    peak = 0
    with site.serve("--demo", "--workers", "1") as server, ThreadPoolExecutor(4) as pool:
        tabs = [site.enter("creator") for _ in range(4)]
        for files in rounds:
            sent = [pool.submit(upload, tab, f) for tab, (f, _) in zip(tabs, files, strict=True)]
            while wait(sent, timeout=0.05).not_done:
                peak = max(peak, megabytes_of(server.popen.pid))
            for answer, (_, expected) in zip(sent, files, strict=True):
                assert expected in answer.result()
    print(f"Peak: {peak:.0f} MB")
    assert 250 < peak < 512


def test_a_first_start_leaves_them_as_much_room_as_any_other(new_site):
    site, sizes = new_site("sqlite"), []
    for _ in range(2):
        with site.serve() as server:
            sizes.append(megabytes_of(server.popen.pid))
    assert sizes[0] < sizes[1] + 30


@pytest.mark.parametrize(
    "make",
    [
        lambda: picture(4096, "PNG", compress_level=1),
        lambda: lossless_webp(3000),
        lambda: picture(4096, "JPEG", "RGB", progressive=True, subsampling=0),
        lambda: picture(3000, "AVIF", "RGB", speed=10),
    ],
    ids=["png", "webp", "progressive", "avif"],
)
def test_short_of_memory_a_good_file_is_not_called_damaged(monkeypatch, make):
    content, run = make(), subprocess.run
    for cap in (50 * MB, 85 * MB):

        def capped(command, cap=cap, **options):
            limit = f"import os, sys, resource as r; r.setrlimit(r.RLIMIT_DATA, [{cap}] * 2)"
            start = [sys.executable, "-c", f"{limit}; os.execv(sys.argv[1], sys.argv[1:])"]
            return run([*start, *command], **options)

        with monkeypatch.context() as patch:
            patch.setattr(subprocess, "run", capped)
            with pytest.raises(ValidationError, match="too little memory"):
                encoding.encode(io.BytesIO(content))
    assert encoding.encode(io.BytesIO(content), 100).width == 100
    with pytest.raises(ValidationError, match="damaged"):
        encoding.encode(io.BytesIO(content[: len(content) // 2]))
