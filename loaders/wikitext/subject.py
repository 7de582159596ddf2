"""What a page says about its subject as a whole: its categories and other names."""

import re
from collections.abc import Iterator
from itertools import islice

from tdb.loaders.wikitext.inline import decode, field, unlink
from tdb.loaders.wikitext.model import GAP
from tdb.loaders.wikitext.page import Page
from tdb.loaders.wikitext.rules import Rules

# Bold words that only quotes separate are one name: '''Ann''' "'''Annie'''" '''Ray'''.
_BOLD = re.compile(r"""'''(?:'')?[^'].*?'''(?:[ "“”]{1,3}'''.+?''')*""")
_MAIDEN_NAME = re.compile(r"n[ée]e?\W{1,6}?'''\w+'''")
_NICKNAME = re.compile(r"""[^"“]+ ["“]([^"“”]+)["”] (.+)""")
_BETWEEN_NAMES = re.compile(r"[;\n•·、]|<br ?/?>| / ", re.I)
_COMMA = re.compile(r", (?![JS]r\b|Inc\b|Ltd\b|I+\b)", re.I)
_LINKS_ALONE = re.compile(r"^(?>(?:\[\[[^\[\]|]*+\]\][ ,]*+)+)$")
_REMARK = re.compile(r"\s?[(（][^()（）]*[)）]")
_MAX_FIELD, _MAX_LEAD = 1000, 5000
_MAX_ALIASES, _MAX_NAME = 20, 100
_MAX_CATEGORY = 255


def categories(text: str, rules: Rules) -> tuple[str, list[str]]:
    """A page's text without its links to categories, and their names."""
    pieces = rules.category.split(text)
    names = (" ".join(decode(name).replace("_", " ").split()) for name in pieces[1::2])
    usable = (name for name in names if name.isprintable() and 0 < len(name) <= _MAX_CATEGORY)
    return "".join(pieces[::2]), list(dict.fromkeys(name[0].upper() + name[1:] for name in usable))


def aliases(page: Page, text: str, wikitext: str) -> list[str]:
    """The names in bold in the lead, then those in the infobox, other than the title."""
    names = [*_bold_names(text[:_MAX_LEAD].partition("\n==")[0]), *_infobox_names(page)]
    usable = (
        name
        for name in dict.fromkeys(names)
        if 1 < len(name) <= _MAX_NAME and GAP not in name and name.lower() != page.title.lower()
    )
    # What the page links to is another subject.
    own = (
        name for name in usable if f"[[{name}]]" not in wikitext and f"[[{name}|" not in wikitext
    )
    return list(islice(own, _MAX_ALIASES))


def _infobox_names(page: Page) -> Iterator[str]:
    place = page.title.partition(", ")[2]
    for each in page.fields[: page.fields_in_lead]:
        is_list = page.rules.alias_fields.fullmatch(each.key)
        if is_list or page.rules.name_fields.fullmatch(each.key):
            listed = _LINKS_ALONE.sub("", each.wikitext[:_MAX_FIELD])
            for item in _BETWEEN_NAMES.split(decode(unlink(listed))):
                item = _REMARK.sub("", field(item) or "")
                for name in _COMMA.split(item) if is_list else [item]:
                    if name != place:
                        yield name.strip('*"“”«»„, ')


def _bold_names(lead: str) -> Iterator[str]:
    for line in lead.split("\n"):
        if "'''" in line and not line.startswith(("|", "!", "*", ":", "[[")):
            for bold in _BOLD.findall(_MAIDEN_NAME.sub("", line)):
                yield (name := (field(bold) or "").strip(", "))
                if nickname := _NICKNAME.fullmatch(name):
                    yield f"{nickname[1]} {nickname[2]}"
