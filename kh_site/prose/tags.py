"""The forum tags that the site knows."""

#: Spoilers on other forums. With a reader's name for a title, they may be meant as secrets.
HIDERS = ("hider", "details")
#: Each tag that a writer may type, and the kind of mark that it makes.
TAGS = {
    **dict.fromkeys(["b", "strong"], "b"),
    **dict.fromkeys(["i", "em"], "i"),
    **dict.fromkeys(["s", "strike", "del"], "s"),
    **dict.fromkeys(["color", "colour"], "colour"),
    **dict.fromkeys(["center", "centre"], "centre"),
    **dict.fromkeys(["small", "smaller"], "small"),
    **dict.fromkeys(["big", "bigger"], "big"),
    **dict.fromkeys(["abbr", "acronym"], "abbr"),
    **dict.fromkeys(["spoiler", "spoilers", "sblock", *HIDERS], "spoiler"),
    **dict.fromkeys(["list", "ul", "ol", "olist"], "list"),
    **dict.fromkeys(["url", "img"], "url"),
    **dict.fromkeys(["tr", "row"], "tr"),
    **dict.fromkeys(["td", "cell"], "td"),
    **dict.fromkeys(["size", "font", "attachment", "highlight", "indent"], "ignored"),
    **dict.fromkeys(["align", "left", "right", "justify", "ltr", "rtl"], "ignored"),
    **dict.fromkeys(["floatleft", "floatright", "thead", "tbody"], "ignored"),
    **{kind: kind for kind in ["u", "sub", "sup", "quote", "ooc", "npc", "table", "th"]},
}
HTML_TAGS = "b|i|u|s|em|strong|del|sub|sup"
#: Tags that hide nothing. Those that are not in `TAGS` are shown as typed.
HARMLESS = {
    *TAGS,
    *"""
    dice roll rollv code icode pre tt mono noparse plain h p hr br li heading header title caption
    fieldset legend box border bg bgcolor background div span section block col column columns
    float tab tabs glow shadow blur move marquee imgleft imgright image thumb attach email link
    anchor goto wiki user mention member youtube video audio media ic say speech think thought
    sic edit sarcasm irony joke rant ramble accordion slide flashback dream letter song
    """.split(),  # noqa: SIM905
}
#: phpBB's stored text ends each tag with an id, as in `[b:1a2b3c4d]` and `[/list:u:1a2b3c4d]`.
TAG_ID = r"(?::[a-z])?:(?=[a-z]*\d|[a-z]{8}\b)[a-z0-9]{5,10}"
