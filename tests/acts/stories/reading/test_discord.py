import json

import pytest

from acts.stories.reading.records import Privacy, UnreadableStory
from tests.acts.stories.reading.sources import (
    PNG,
    SECRET,
    api_message,
    export,
    html_of,
    kept_back,
    message,
    proxied,
    read,
    shown,
)


def test_overlapping_and_reversed_parts_are_one_scene_with_the_latest_edits(tmp_path):
    edited = message(10, "ten!", timestampEdited="2024-06-01T00:00:00Z")
    files = {
        "a.json": export(message(11, "eleven"), edited),
        "b.json": export(message(9, "nine"), message(10, "ten, at first")),
    }
    posts = read(tmp_path, files).posts
    assert [(post.key, shown(post), post.edited) for post in posts] == [
        ("9", "nine", False),
        ("10", "ten!", True),
        ("11", "eleven", False),
    ]
    assert posts[0].posted_at.isoformat() == "2024-05-06T05:09:00.500000+00:00"
    assert {(post.scene.title, post.scene.privacy) for post in posts} == {("the-mill", "open")}


def test_a_proxy_bot_speaks_as_each_name_and_a_dice_bot_as_none(tmp_path):
    roll = {"title": "Joselle checks", "fields": [{"name": "Total", "value": "2d6 = `9`"}]}
    warden = {"id": "71", "name": "hob", "roles": [{"name": "Game Master"}]}
    messages = [
        proxied(1, "Hello.", "Joselle"),
        proxied(2, "", "Roller", type="20", embeds=[roll]),
        message(3, "Pinned a message.", type="ChannelPinnedMessage"),
        message(4, "See https://a.example/", author=warden, embeds=[{"title": "A preview"}]),
    ]
    story = read(tmp_path, {"a.json": export(*messages)})
    assert [(p.author, p.speaker, p.by_game_master, shown(p)) for p in story.posts] == [
        ("", "Joselle", False, "Hello."),
        ("Roller", "", False, "Joselle checks\n\nTotal\n2d6 = 9"),
        ("hob", "", True, "See https://a.example/"),
    ]
    assert story.remarked("notice")


def test_a_reply_names_whom_it_answers_unless_that_is_the_post_above(tmp_path):
    snippet = {"description": "**[Reply to:](https://discord.com/channels/1/500/1)** Hello."}
    messages = [
        proxied(1, "Hello.", "Joselle"),
        message(2, "Hi.", type="Reply", reference={"messageId": "1"}),
        proxied(3, "Well met.", "Bram", embeds=[snippet]),
    ]
    posts = read(tmp_path, {"a.json": export(*messages)}).posts
    assert list(map(shown, posts)) == ["Hello.", "Hi.", "In reply to Joselle\n\nWell met."]


@pytest.mark.parametrize(
    ("content", "html"),
    [
        ("<@!8> <@9> <:axe:12> <t:1714979280:R>", "@_bram_ @someone :axe: 2024-05-06 07:08 UTC"),
        ("**Go, **she said", "<strong>Go,</strong> she said"),
        ("\\*not\\* `*this*`", "*not* <code>*this*</code>"),
        (">>> one\ntwo", "<blockquote><p>one<br>two</p></blockquote>"),
        ("# Dawn\n- rope\n- lamp", "<h2>Dawn</h2><ul><li>rope</li><li>lamp</li></ul>"),
        ("```text\n a |\n  b\n```", "<code> a |\n  b</code></pre>"),
        ("[the map](<https://a.example/m>)", '">the map</a>'),
        ("||eels||", '<span class="spoiler" tabindex="0"><span>eels'),
        ("[b]as typed[/b]", "[b]as typed[/b]"),
    ],
)
def test_discords_markdown(tmp_path, content, html):
    sent = api_message(1, content, mentions=[{"id": "8", "username": "_bram_"}])
    assert html in html_of(read(tmp_path, {"a.json": json.dumps([sent])}).posts[0])


@pytest.mark.parametrize(
    ("about", "privacy"),
    [
        ({"kind": "GuildPublicThread"}, Privacy.OPEN),
        ({"kind": "GuildPrivateThread"}, Privacy.PRIVATE),
        ({"kind": "DirectTextChat"}, Privacy.PRIVATE),
        ({"kind": "SomethingNew"}, Privacy.UNKNOWN),
        ({"name": "gm-notes"}, Privacy.UNKNOWN),
    ],
)
def test_an_exported_channel_is_open_only_if_it_seems_so(tmp_path, about, privacy):
    assert read(tmp_path, {"a.json": export(message(1, "x"), **about)}).scenes[0].privacy == privacy


def test_a_thread_in_an_array_is_open_only_if_its_type_says_so(tmp_path):
    channel = [
        api_message(1, "x"),
        api_message(2, "aside", type=18, message_reference={"channel_id": "601"}),
        api_message(3, "x", thread={"id": "602", "name": "market", "type": 11}),
        api_message(4, "x", "602"),
        api_message(5, "x", "603"),
    ]
    files = {"mill.json": json.dumps(channel), "a.json": json.dumps([api_message(6, "x", "601")])}
    assert {scene.title: scene.privacy for scene in read(tmp_path, files).scenes} == {
        "mill": "open",
        "market": "open",
        "aside": "unknown",
        "mill, thread 2": "unknown",
    }


@pytest.mark.parametrize("more", [{"flags": 64}, {"type": 99}])
def test_a_message_that_may_not_have_been_for_all_is_held_back(tmp_path, more):
    (post,) = read(tmp_path, {"a.json": json.dumps([api_message(1, SECRET, **more)])}).posts
    assert (shown(post), kept_back(post)) == ("", SECRET)


def test_attachments_are_pictures_links_or_names(tmp_path):
    attachments = [
        {"url": "D:\\out\\a.json_Files\\m-1.png", "fileName": "SPOILER_map.png"},
        {"url": "https://cdn.example/b.png", "fileName": "b.png"},
        {"url": "a.json_Files/lost.png", "fileName": "lost.png"},
    ]
    files = {"a.json": export(message(1, "", attachments=attachments)), "a.json_Files/m-1.png": PNG}
    story = read(tmp_path, files)
    (post,) = story.posts
    assert [p.path for p in post.parts[0].pictures] == [f"{tmp_path.name}/a.json_Files/m-1.png"]
    assert html_of(post).startswith('<p><span class="spoiler"')
    assert shown(post).endswith("b.png: https://cdn.example/b.png\n\n(Attachment: lost.png)")
    assert story.remarked("“lost.png” is missing")


def test_a_file_is_read_across_many_chunks_whatever_the_order_of_its_members(tmp_path):
    messages = [message(n, "x" * 999 + "é" * (n == 700)) for n in range(1, 701)]
    whole = {"messages": messages, "guild": {}, "channel": json.loads(export())["channel"]}
    posts = read(tmp_path, {"a.json": json.dumps(whole, ensure_ascii=False)}).posts
    assert [post.parts[0].text for post in posts] == [each["content"] for each in messages]


def test_a_damaged_message_is_named(tmp_path):
    with pytest.raises(UnreadableStory, match=r"a\.json: Message 2: its timestamp"):
        read(tmp_path, {"a.json": export(message(1, "x"), message(2, "x", timestamp="soon"))})


def test_two_messages_run_together_are_refused(tmp_path):
    text = json.dumps([api_message(1, "x"), api_message(2, "y")]).replace('}, {"id', ', "id')
    with pytest.raises(UnreadableStory, match="twice"):
        read(tmp_path, {"a.json": text})
