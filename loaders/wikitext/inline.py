"""Inline markup to plain text: links, emphasis, HTML tags and entities."""

import html
import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from operator import itemgetter

from tdb.loaders.wikitext.marks import CLOSE, MARK, NO_BREAK, OPEN, UNKNOWN, UNKNOWN_END
from tdb.loaders.wikitext.model import GAP

# Each pattern starts with a fixed character, which lets `re` skip to it instead of trying to match
# at every position.
_MEDIA = (
    r"\s*+(?i:file|image)\s*+:|\w++ ?:[^\[\]|\n]*"
    r"\.(?i:jpe?g|png|svg|gif|tiff?|og[gva]|web[mp]|pdf|djvu)\s*+[|\]]"
)
_LABEL = r"((?>(?:[^\[\]]++|\[[^\[\]]*+\]|\](?!\]))*))"
# Links to other languages show nothing. Nor do categories, which most wikis call much the same.
_HIDDEN = (
    r" ?(?:(?i:[ck]at[eé]g[oó]r\w{1,3}) ?:[^\[\]]*+"
    r"|(?!doi|hdl)[a-z]{2,3}(?>(?:-[a-z]+)*):[^\[\]|]*+)(?=\]\])"
)
_LINK = re.compile(
    r"\[\[(?:[^\[\]|\n:]*+\||(?=[^\[\]:]*+\]\])"
    rf"|{_HIDDEN}|(?!{_MEDIA})(?:[^\[\]|\n]*+\||:)?)" + _LABEL + r"\]\]"
)
_IMAGE = re.compile(rf"\[\[(?={_MEDIA}){_LABEL}\]\]")
EXTERNAL_LINK = re.compile(r"\[(?i:https?:|ftp:)?//(?>(?:[^\s\[\]'<]++|'(?!'))*) *+([^\[\]]*+)\]")
_BREAK = re.compile(r"</?(?i:br|p|div|li|[ou]l|d[ldt]|hr|t[dhr]|blockquote|poem)\b[^<>]*+>")
# Without a sign for it, 10<sup>9</sup> would read as 109.
_POWER = re.compile(r"<sup>(?<=\d<sup>)(?=[-−+]?\d)")
_TAG = re.compile(
    r"</?(?i:a|abbr|b|bdi|big|caption|center|cite|code|del|dfn|em|font|h\d|i|ins|kbd|mark|noinclude"
    r"|nowiki|onlyinclude|q|r[bpt]|ref|references|ruby|s|samp|section|small|span|strike|strong"
    r"|su[bp]|table|tbody|templatestyles|time|tt|u|var|wbr)(?=[\s/>])[^<>]*+>"
)
# What is only there to sort a table by.
_UNSEEN = re.compile(
    r"<(span|div)\s[^<>]{0,200}?(?:display\s*:\s*none|sortkey)[^<>]*+>.{0,300}?</\1>", re.I | re.S
)
_MARKUP = re.compile(rf"[\[<&\n{OPEN}{NO_BREAK}{UNKNOWN}'](?:(?<!')|')")  # It takes two quotes.
_QUOTES = re.compile(r"(''+)")
_ENTITY = re.compile(r"&#?\w{1,31};")
_NOT_A_LETTER = re.compile(r"[\W_]+")
_ODD_SPACE = re.compile("[\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]")
_SWITCH = re.compile("__[A-Z]+__")
# What is left of "Name ({{IPA|...}}; born 1950)" and the like.
_EMPTY_START = re.compile(rf"\(((?>(?:{OPEN}[0-9]+{CLOSE}|[\s,;])+)|(?<= \()(?=\)))(\))?")
_STRAY_BRACKETS = re.compile(r"\{\{|\}\}|\[\[|\]\]")
_LOOSE_SPACE = re.compile(rf" (?=[,;.)。、{OPEN}])(?!\.[^ {OPEN}])")
_AFTER_STOP = re.compile(r" (?<=[.!?] )(?=[^\W_])")
_GAPS = re.compile(f"{UNKNOWN}[0-9]+{UNKNOWN_END}(?: ?{UNKNOWN}[0-9]+{UNKNOWN_END})*")
_MAX_NAME = 80


def unlink(text: str, on_caption: Callable[[str], str] = lambda _: "") -> str:
    """Replace each wikilink by its label, and each image by what `on_caption` returns."""
    if "[[" not in text:
        return text
    pieces = _LINK.split(text)
    pieces[1::2] = _unbreakable(pieces[1::2])
    text = "".join(pieces)
    return _IMAGE.sub(lambda image: on_caption(_caption(image[1])), text) if "[[" in text else text


def _unbreakable(names: list[str]) -> list[str]:
    """No sentence ends inside a link or a title in italics: [[Yo! MTV Raps]]."""
    return [
        _AFTER_STOP.sub(NO_BREAK, name)
        if ("." in name or "!" in name or "?" in name) and len(name) < _MAX_NAME
        else name
        for name in names
    ]


def _caption(image: str) -> str:
    return next((option for option in image.split("|")[1:] if OPEN in option), "")


def decode(text: str) -> str:
    """Decode entities. Only those with a semicolon: `&copy=1` is part of many a URL."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def plain(text: str) -> str:
    """Text without wikilinks as a reader sees it, on one line. Marks stay."""
    if "//" in text:
        text = EXTERNAL_LINK.sub(itemgetter(1), text)
    if "''" in text:
        text = _without_emphasis(text)
    if "<" in text:
        if "none" in text or "sortkey" in text:
            text = _UNSEEN.sub(lambda hidden: "".join(MARK.findall(hidden[0])), text)
        text = _TAG.sub("", _BREAK.sub(" ", _POWER.sub("^", text)))
    if "_" in text:
        text = _SWITCH.sub("", text)
    if "{" in text or "}" in text or "[" in text or "]" in text:
        text = _STRAY_BRACKETS.sub("", text)
    if UNKNOWN in text:
        text = _GAPS.sub(GAP, text)
    if "&" in text:
        text = " ".join(decode(text.replace("&nbsp;", " ")).split())
    if "(" in text:
        text = _EMPTY_START.sub(_tidy_parenthesis, text)
    if (
        "  " in text
        or "\n" in text
        or "\t" in text
        or (not text.isascii() and _ODD_SPACE.search(text))
    ):
        text = " ".join(text.split())
    text = _LOOSE_SPACE.sub("", text).strip(" " + NO_BREAK)
    return text.replace(",)", ")").replace(";)", ")") if ")" in text else text


def field(wikitext: str | None) -> str | None:
    """The plain text of a template's argument, without marks."""
    if wikitext and not wikitext.isalnum() and _MARKUP.search(wikitext):
        return _short_field(wikitext) if len(wikitext) < _MAX_NAME else _field(wikitext)
    return wikitext or None


def _field(wikitext: str) -> str | None:
    text = unlink(MARK.sub("", wikitext) if OPEN in wikitext else wikitext)
    return (plain(text) if _MARKUP.search(text) else text).replace(NO_BREAK, " ").strip() or None


# Publishers and the cells of tables repeat.
_short_field = lru_cache(maxsize=10_000)(_field)


def fold(text: str) -> str:
    """Without the case, accents, spaces and punctuation in which editors' spellings differ."""
    if not (text.isascii() and text.isalnum()):
        text = _NOT_A_LETTER.sub("", unicodedata.normalize("NFKD", field(text) or ""))
    return text.lower()


def _tidy_parenthesis(match: re.Match[str]) -> str:
    marks = "".join(MARK.findall(match[1]))
    return marks if match[2] else marks + " (" if marks else "("


def _without_emphasis(text: str) -> str:
    if "'''" not in text:
        pieces = text.split("''")
        pieces[1::2] = _unbreakable(pieces[1::2])
        return "".join(pieces)
    pieces = _QUOTES.split(text)
    runs = list(map(len, pieces[1::2]))
    pieces[1::2] = ["'" if run == 4 else "" for run in runs]
    pieces[2::4] = _unbreakable(pieces[2::4])
    # With italics and bold both left open, three quotes are an apostrophe and the end of italics.
    italics, bold = len(runs) - runs.count(3) - runs.count(4), len(runs) - runs.count(2)
    if italics % 2 and bold % 2:
        threes = [2 * n + 1 for n, run in enumerate(runs) if run == 3]
        after_word = [n for n in threes if pieces[n - 1][-1:].strip()]
        possessive = [n for n in after_word if pieces[n + 1].startswith("s")]
        for n in (possessive or after_word or threes)[:1]:
            pieces[n] = "'"
    return "".join(pieces)
