"""Who waits for the write lock, and what is done while it is held."""

import gc
import threading
import time

import pytest
from django.db import connection, connections, transaction
from django.test import Client
from django.urls import reverse

from acts.notices.models import Notice
from acts.scenes.models import Post, ReadMark
from acts.search import index
from kh_site import prose, unlocked, write_lock
from kh_site.pictures import writes as pictures
from kh_site.pictures.models import Picture
from kh_site.web.models import SpentKey
from tests.support.locks import another_writer, watch
from tests.support.pictures import picture_file
from tests.support.tab import Tab

LONG = "She runs on. " * 400


def test_reading_goes_on_while_another_writes_and_is_marked_afterwards(transactional_db, cast):
    result = cast.result()
    notice = Notice.objects.create(user=cast.player1, title="Look", url="/")
    tab = Tab(cast.player1)
    with another_writer(cast.scene):
        assert "The tide turns." in tab.get(cast.scene.get_absolute_url()).text
        assert tab.client.get(notice.get_absolute_url()).status_code == 302
    write_lock.put_off.join()
    assert ReadMark.objects.covering(result).filter(user=cast.player1).exists()
    assert not Notice.objects.unread().filter(pk=notice.pk).exists()
    if connection.vendor == "sqlite":
        assert connection.cursor().execute("PRAGMA busy_timeout").fetchone() == (120_000,)


def test_a_readers_write_never_waits_for_the_disk_and_all_others_do(transactional_db):
    def durability():
        names = ["synchronous", "wal_autocheckpoint"] * (connection.vendor == "sqlite")
        return [connection.cursor().execute(f"PRAGMA {name}").fetchone()[0] for name in names]

    seen = []
    write_lock.without_waiting(lambda: seen.extend(durability()))
    normal, full = 1, 2
    expected = [normal, 0, full, 1_000] if connection.vendor == "sqlite" else []
    assert seen + durability() == expected


def test_a_writer_that_collects_garbage_does_not_wait_for_one_that_waits_for_it(
    transactional_db, request
):
    has_it, is_waited_for = threading.Event(), threading.Event()

    def hold():
        with transaction.atomic():
            has_it.set()
            is_waited_for.wait(60)
            time.sleep(0.3)
            gc.collect()
        connections.close_all()

    gc.disable()
    request.addfinalizer(gc.enable)
    thread = threading.Thread(target=hold)
    thread.start()
    request.addfinalizer(thread.join)
    has_it.wait(60)
    write_lock.without_waiting(lambda: None)
    is_waited_for.set()
    SpentKey.objects.create(digest="next", location="/")
    write_lock.put_off.join()


def test_a_run_of_batches_pauses_for_longer_than_a_waiting_writer_sleeps(
    transactional_db, monkeypatch
):
    pauses = []
    monkeypatch.setattr(write_lock, "WORK_SECONDS", -1)
    monkeypatch.setattr(write_lock.time, "sleep", pauses.append)
    assert list(write_lock.with_pauses("ab")) == ["a", "b"]
    assert [pause > 0.1 for pause in pauses] == [True, True] * (connection.vendor == "sqlite")


@pytest.mark.parametrize(("button", "posts"), [("Preview", 0), ("Send order", 1)])
def test_a_long_post_is_read_outside_the_transaction_and_sent_once(
    cast, monkeypatch, button, posts
):
    tab = Tab(cast.player1, f"{cast.scene.get_absolute_url()}?page=last")
    parsed, indexed = watch(monkeypatch, prose, "parse"), watch(monkeypatch, index, "plain_text")
    sent = tab.fill(button, body=LONG)
    assert LONG.strip() in tab.send(*sent).text
    assert parsed == indexed == ["unlocked"]
    tab.send(*sent)
    assert Post.objects.filter(author=cast.player1).count() == posts


@pytest.mark.parametrize(("length", "waits"), [(15_000, False), (16_000, True)])
def test_very_long_texts_are_read_one_at_a_time(length, waits):
    began = threading.Event()

    def read(text):
        other = [lambda _: began.set(), text]
        threading.Thread(target=unlocked.unlocked_if_long, args=other).start()
        return began.wait(0.2 if waits else 60)

    assert unlocked.unlocked_if_long(read, "a" * length) != waits
    assert began.wait(60)


def test_a_long_post_that_is_refused_comes_back_whole(cast):
    tab = Tab(cast.player1, f"{cast.scene.get_absolute_url()}?page=last")
    body = f"{LONG}[private=Nobody]Psst.[/private]"
    assert tab.submit("Send order", body=body).value("body") == body
    assert not Post.objects.filter(author=cast.player1).exists()


def test_a_picture_is_encoded_outside_the_transaction_and_stored_once(cast, monkeypatch):
    client, encoded = Client(), watch(monkeypatch, pictures, "encode")
    client.force_login(cast.player1)
    for _ in range(2):
        sent = {"once": "key", "alt": "A map", "picture": picture_file()}
        assert client.post(reverse("add_picture", args=["saltmere"]), sent).status_code == 302
    assert encoded == ["unlocked"]
    assert Picture.objects.count() == 1


def test_a_write_whose_input_keeps_changing_still_ends_and_is_done_once(db):
    tries = []

    def write():
        tries.append(SpentKey.objects.create(digest=str(len(tries)), location="/"))
        return unlocked.unlocked(str, len(tries))

    assert unlocked.atomically(write) == str(unlocked.MOST_RESTARTS + 1)
    assert SpentKey.objects.count() == 1
