import pytest

from acts.stories.reading.records import Audience, Privacy, UnreadableStory
from tests.acts.stories.reading import sources as s
from tests.acts.stories.reading.sources import SECRET, html_of, kept_back, read, shown

PAGES = {
    "rpol": lambda body: s.rpol_page(s.rpol_post(1, body)),
    "plane": lambda body: s.plane_page(s.plane_post(1, body)),
    "board": lambda body: s.board_page(s.board_post(1, body)),
}


def only_post(folder, page):
    (post,) = read(folder, {"a.html": page}).posts
    return post


def secrets(post):
    return [(part.text, part.readers, bool(part.doubt)) for part in post.parts[1:]]


@pytest.mark.parametrize("site", PAGES)
@pytest.mark.parametrize(
    "markup",
    [
        '<div class="hidebox">{}</div>',
        '<span style="display: none">{}</span>',
        '<span style="color: transparent">{}</span>',
        '<span title="For Bram">{}</span>',
        "<b hidden>{}</b>",
        "<details>{}</details>",
        "[hide]{}[/hide]",
        "{}</span>",
    ],
)
def test_what_is_hidden_or_under_unknown_markup_is_held_back(tmp_path, site, markup):
    post = only_post(tmp_path, PAGES[site]("<b>Dawn.</b> " + markup.format(SECRET)))
    assert "drowned" not in shown(post)
    assert SECRET in kept_back(post)
    assert all(part.doubt for part in post.parts if part.audience != Audience.EVERYONE)


@pytest.mark.parametrize("site", PAGES)
def test_ordinary_markup_is_open(tmp_path, site):
    body = """<i>So</i> 3*2<br>\n<br><ol start="4"><li>a</li><li>b</li></ol><pre> x\n  y</pre>
    <table><tr><td>HP</td><td>9</td></tr></table><a href="https://b.example/?t=1&sid=0abc">it</a>"""
    post = only_post(tmp_path, PAGES[site](body))
    assert shown(post) == "So 3*2\n\n4. a\n5. b\n\nx\n  y\n\nHP | 9\n\nit"
    assert 'href="https://b.example/?t=1"' in html_of(post)


@pytest.mark.parametrize("site", PAGES)
def test_a_page_that_is_cut_short_is_refused(tmp_path, site):
    with pytest.raises(UnreadableStory, match="cut short"):
        read(tmp_path, {"a.html": PAGES[site]("One. Two.").partition("Two")[0]})


def test_a_picture_in_a_secret_stays_in_it(tmp_path):
    body = 'Dawn.<div class="note"><div>Note</div><img src="./a_files/a%20map.png"></div>'
    (post,) = read(tmp_path, {"a.html": PAGES["plane"](body), "a_files/a map.png": s.PNG}).posts
    assert [(p.audience, len(p.pictures)) for p in post.parts] == [("everyone", 0), ("creators", 1)]


def test_rpol_secret_lines_and_private_lines(tmp_path):
    body = f"""Dawn.<br><span title='Secret to Bram.'>{SECRET}</span>
    [<span class='private' title='Private Message.'>Private to GM: may I?</span>]
    [<span class='private' title='Private Message.'>Private to group 2: run</span>]
    <span class='systemmessage'>This message was last edited by the GM at 08:00.</span>"""
    post = only_post(tmp_path, PAGES["rpol"](body))
    assert (shown(post), post.edited) == ("Dawn.", True)
    assert secrets(post) == [(SECRET, ("Bram",), False), ("may I?", (), False), ("run", (), True)]


def test_rpol_rolls_and_colours_are_open(tmp_path):
    body = "<span class='royalred'>Rolled <span class='helphover' data-tip='x'>17</span></span>"
    assert html_of(only_post(tmp_path, PAGES["rpol"](body))) == (
        '<p><span class="colour-red">Rolled 17</span></p>'
    )


def test_rpol_speakers_and_times(tmp_path):
    page = s.rpol_page(
        s.rpol_post(1, "a", name="A Stranger", character=0),
        s.rpol_post(2, "b", name="Warden", character=1, role="GM", rolled=1714971730),
        s.rpol_post(3, "c"),
    )
    posts = read(tmp_path, {"a.html": page}).posts
    assert [(p.speaker, p.speaker_id, p.by_game_master, f"{p.posted_at:%X}") for p in posts] == [
        ("A Stranger", "", False, "06:01:00"),
        ("Warden", "rpol:3:1", True, "05:02:10"),
        # In summer time, which the exact time above has shown.
        ("Joselle", "rpol:3:7", False, "05:03:00"),
    ]


@pytest.mark.parametrize(
    ("group", "privacy"),
    [("For group 0", "open"), ("For Public", "open"), ("For group 3", "private"), ("", "unknown")],
)
def test_rpol_groups(tmp_path, group, privacy):
    scene = only_post(tmp_path, s.rpol_page(s.rpol_post(1, "a"), group=group)).scene
    assert (scene.title, scene.privacy) == ("The Mill", privacy)


@pytest.mark.parametrize("tag", ["aside", "div"])
def test_gamers_plane_notes_and_rolls(tmp_path, tag):
    body = f"""Dawn.<{tag} class="note"><div>Note to <span>ines; o.b</span></div>{SECRET}</{tag}>
    <{tag} class="private"><div>Privately: ines</div>Run.</{tag}>"""
    dice = '<span><i data-rv="1">1</i><i data-rv="2">2</i></span>'
    rolls = f"""<div class="roll"><p class="rollString"><span class="hidden">Trap</span></p></div>
    <div class="roll"><p class="rollResults">({dice}) = 3</p></div>"""
    post = only_post(tmp_path, s.plane_page(s.plane_post(1, body, "hob", "Owl", rolls, is_gm=True)))
    assert (post.author, post.speaker, post.by_game_master) == ("hob", "Owl", True)
    assert shown(post) == "Dawn.\n\nRoll: (1, 2) = 3"
    assert secrets(post)[:3] == [
        (SECRET, ("ines", "o.b"), False),
        ("Run.", ("ines",), False),
        ("Roll: Trap", (), False),
    ]


def test_a_players_copy_of_gamers_plane_is_not_open(tmp_path):
    stub = '<div class="note"><div>hob sent a note to <span>ines</span></div></div>'
    assert only_post(tmp_path, PAGES["plane"](SECRET + stub)).scene.privacy == Privacy.UNKNOWN


@pytest.mark.parametrize("names", ["ab", "ba"])
def test_of_two_copies_the_one_that_marks_a_secret_is_kept(tmp_path, names):
    marked = f'<div class="private"><div>Privately: ines</div>{SECRET}</div>'
    pages = [PAGES["plane"](marked), PAGES["plane"](SECRET + "<br>" * 9)]
    (post,) = read(tmp_path, dict(zip(names, pages, strict=True))).posts
    assert shown(post) == ""


def test_phpbb_pages_of_one_topic_are_one_scene(tmp_path):
    quote = """<blockquote><div><cite><a href="./m.php">hob</a> wrote: <span
    class="responsive-hide">Mon</span></cite>Well?</div></blockquote>
    <img class="smilies" alt=":)">"""
    extras = '<div class="notice">Last edited</div><div class="signature">Mine</div>'
    files = {
        "a.html": s.board_page(
            s.board_post(3, SECRET, classes="post deleted"),
            s.board_post(4, "Four.", after='<p class="post-notice unapproved">Waits</p>'),
        ),
        "b.html": s.board_page(s.board_post(1, quote, after=extras)),
    }
    story = read(tmp_path, files)
    assert [(scene.key, scene.title) for scene in story.scenes] == [("phpbb:44", "The Mill")]
    assert [(p.key, p.author, p.edited, shown(p), kept_back(p)) for p in story.posts] == [
        ("1", "ines", True, "hob\n\nWell?\n\n:)", ""),
        ("4", "ines", False, "", "Four."),
    ]
    assert story.remarked("deleted")


def test_phpbb_print_view_adds_only_what_the_page_lacks(tmp_path):
    printed = s.printed_page(
        ("ines", "Mon May 06, 2024 9:01 am", "One."), ("hob", "Mon May 06, 2024 12:30 pm", "Two.")
    )
    posts = read(tmp_path, {"a.html": printed, "b.html": PAGES["board"]("One.")}).posts
    assert [(p.author, f"{p.posted_at:%H:%M}", shown(p)) for p in posts] == [
        ("ines", "07:01", "One."),
        ("hob", "10:30", "Two."),
    ]


def test_phpbb_in_another_style_and_language(tmp_path):
    page = """<html><body><table id="p9"><tr><td><h3>Re: Le moulin</h3>
    <div class="profile"><span class="joindate">1 Jan 2001</span></div>
    <span class="postdate">Mar 6 Août 2024, 13:51</span><b class="username-coloured">ines</b>
    <div class="content"><span style="font-weight: bold">Oui</span></div></td></tr></table>
    </body>"""
    (post,) = read(tmp_path, {"a.html": page}, time_zone="Europe/Paris").posts
    assert (post.scene.title, post.author, post.parts[0].text) == (
        "Le moulin",
        "ines",
        "[b]Oui[/b]",
    )
    assert post.posted_at.isoformat() == "2024-08-06T11:51:00+00:00"


def test_a_phpbb_post_from_today_takes_the_time_before_it(tmp_path):
    posts = [
        s.board_post(1, "a", date="6 May 2024 07:00"),
        s.board_post(2, "b", date="Today, 9:00"),
    ]
    story = read(tmp_path, {"a.html": s.board_page(*posts, footer="All times are UTC - 5 hours")})
    assert [f"{post.posted_at:%d %H:%M}" for post in story.posts] == ["06 12:00"] * 2
    assert story.remarked("no full date")
