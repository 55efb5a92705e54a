"""How the parser's tests look at what it made."""

from bs4 import BeautifulSoup

from kh_site import prose

ISOLDE, BRAM, THORUNN, ODO = 1, 2, 3, 4
NAMES = {"Isolde": ISOLDE, "Bram": BRAM, "Þórunn Eldjárn": THORUNN, "Odo, the Younger": ODO}
LANGUAGES = {"Wemic": frozenset({ISOLDE}), "Thieves’ *Cant*": frozenset()}


def parse(source, names=NAMES):
    return prose.parse(source, names, None, LANGUAGES, ["Old Court"])


def open_passages(source):
    return [passage for passage in parse(source) if passage.audience is None]


def html(source):
    """What someone who is in on no secret is sent."""
    return "".join(passage.html for passage in open_passages(source))


def soup(markup):
    return BeautifulSoup(markup, "html.parser")


def picked(source, selector):
    return [element.get_text() for element in soup(html(source)).select(selector)]


def as_read(passages):
    """For a reader of every secret, with braces round each that stands in a sentence."""
    parts, host, shift = [], None, 0
    for passage in passages:
        if passage.insertion:
            start, end, before, words, after = passage.insertion
            put = f"{before}{{{words}}}{after}"
            parts[host] = parts[host][: start + shift] + put + parts[host][end + shift :]
            shift += len(put) - (end - start)
        else:
            if passage.audience is None:
                host, shift = len(parts), 0
            parts.append(passage.html)
    return "".join(parts)
