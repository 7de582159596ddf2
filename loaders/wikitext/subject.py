"""What a page says about its subject as a whole: categories, other names and infobox facts."""

import re
from collections.abc import Iterator

from tdb.loaders.wikitext.boxes import labelled
from tdb.loaders.wikitext.inline import decode, field, unlink
from tdb.loaders.wikitext.marks import OPEN, UNKNOWN
from tdb.loaders.wikitext.model import GAP
from tdb.loaders.wikitext.page import Page
from tdb.loaders.wikitext.rules import Rules

# The value of a template's argument: up to the next pipe that is in no link or inner template.
_VALUE = re.compile(
    r"(?>(?:[^{}|\[]++|\[\[[^\[\]]*+\]\]|\[|\{\{(?>(?:[^{}]++|\{\{[^{}]*+\}\})*)\}\})*)"
)
# Bold words that only quotes separate are one name: '''Ann''' "'''Annie'''" '''Ray'''.
_BOLD = re.compile(r"""'''(?:'')?[^'].*?'''(?:[ "“”]{1,3}'''.+?''')*""")
_MAIDEN_NAME = re.compile(r"n[ée]e?\W{1,6}?'''\w+'''")
_NICKNAME = re.compile(r"""[^"“]+ ["“]([^"“”]+)["”] (.+)""")
_BETWEEN_NAMES = re.compile(r"[;\n•·、]|<br ?/?>|, (?![JS]r\b|Inc\b|Ltd\b|I+\b)| / ", re.I)
_REMARK = re.compile(r"\s?[(（][^()（）]*[)）]")
_MAX_FIELD, _MAX_LEAD = 1000, 5000
_MAX_FIELDS, _MAX_ALIASES, _MAX_NAME = 40, 20, 100
_MAX_CATEGORY = 255


def categories(text: str, rules: Rules) -> tuple[str, list[str]]:
    """A page's text without its links to categories, and their names."""
    pieces = rules.category.split(text)
    names = (" ".join(decode(name).replace("_", " ").split()) for name in pieces[1::2])
    usable = (name for name in names if name.isprintable() and 0 < len(name) <= _MAX_CATEGORY)
    return "".join(pieces[::2]), list(dict.fromkeys(name[0].upper() + name[1:] for name in usable))


def infobox_fields(page: Page) -> dict[str, str]:
    """The fields in the lead that the wiki's rules list as aliases or facts, expanded."""
    fields: dict[str, str] = {}
    for key in page.rules.infobox_fields.finditer(page.lead):
        value = _VALUE.match(page.lead, key.end(), key.end() + _MAX_FIELD)
        if value and (text := value[0].strip()):
            fields.setdefault(key[1].lower(), page.expand(text) if "{{" in text else text)
            if len(fields) == _MAX_FIELDS:
                break
    return fields


def facts(fields: dict[str, str]) -> Iterator[str]:
    """A line for each field that cites nothing. Those that do are in the text already."""
    for key, value in fields.items():
        if OPEN not in value and UNKNOWN not in value:
            yield labelled(key, value)


def aliases(page: Page, text: str, fields: dict[str, str]) -> list[str]:
    """The names in bold in the lead, then those in the infobox, other than the title."""
    names = list(_bold_names(text[:_MAX_LEAD].partition("\n==")[0]))
    for key, value in fields.items():
        if page.rules.alias_fields.fullmatch(key):
            for piece in _BETWEEN_NAMES.split(decode(unlink(value))):
                names.append(_REMARK.sub("", field(piece) or "").strip('*"“”«»„, '))
    title = page.title.lower()
    usable = (name for name in names if 1 < len(name) <= _MAX_NAME and GAP not in name)
    return [name for name in dict.fromkeys(usable) if name.lower() != title][:_MAX_ALIASES]


def _bold_names(lead: str) -> Iterator[str]:
    for line in lead.split("\n"):
        if "'''" in line and not line.startswith(("|", "!", "*", ":", "[[")):
            for bold in _BOLD.findall(_MAIDEN_NAME.sub("", line)):
                yield (name := (field(bold) or "").strip(", "))
                if nickname := _NICKNAME.fullmatch(name):
                    yield f"{nickname[1]} {nickname[2]}"
