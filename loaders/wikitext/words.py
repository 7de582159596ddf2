"""The words that inline templates show, as a table of rules.

A rule is a function of the template, or a pattern in which `$1` is the first argument and
`${a|b}` the first of these arguments that is given. Templates are chosen by how often they occur.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Generic, TypeVar

from tdb.loaders.wikitext.templates import Template

Rule = TypeVar("Rule")

_ARGUMENT = re.compile(r"\$(?:(\d)|\{([^}]+)\})")
_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August", "September"),
    *("October", "November", "December"),
)
_MONTH_NAMES = {
    f"{number:0{width}}": name for number, name in enumerate(_MONTHS, 1) for width in (1, 2)
}
_RANGES = {"-": "–", "–": "–", "x": " × ", "×": " × ", "+/-": " ± ", "to(-)": " to "}
_RANGES |= {"and(-)": " and "} | {word: f" {word} " for word in ("to", "and", "or", "by")}
_UNITS = {"C": "°C", "F": "°F", "sqmi": "sq mi", "sqft": "sq ft", "cuft": "cu ft", "sqkm": "km2"}
_RUPEES = {"l": "lakh", "c": "crore", "m": "million", "b": "billion", "t": "trillion"}
_MULTIPLES = {"e3": "thousand ", "e6": "million ", "e9": "billion "}


class Rules(Generic[Rule]):
    """Rules by template name. A key is a regular expression, and the first that matches wins."""

    def __init__(self, rules: dict[str, Rule]) -> None:
        self._rules = list(rules.values())
        self._names = re.compile("|".join(f"({names})" for names in rules))
        self.get = lru_cache(maxsize=10_000)(self._get)

    def _get(self, name: str) -> Rule | None:
        match = self._names.fullmatch(name)
        return self._rules[match.lastindex - 1] if match and match.lastindex else None


def _quantity(template: Template) -> str:
    """The quantity as written: {{convert|5|to|7|km|mi}} is "5 to 7 km"."""
    text, *rest = template.positional()[:9] or [""]
    while len(rest) > 1 and rest[0] in _RANGES:
        text, rest = text + _RANGES[rest[0]] + rest[1], rest[2:]
    # A second number with a unit of its own continues the first, as in 6 ft 2 in.
    compound = len(rest) > 2 and rest[1][0].isdigit() and rest[2].isalpha()
    for unit in rest[: 3 if compound else 1]:
        multiple = _MULTIPLES.get(unit[:2], "")
        unit = unit[2:] if multiple else unit
        text += f" {multiple}{_UNITS.get(unit, unit)}"
    return text


def _date(template: Template) -> str:
    year, month, day = (template.get(key) for key in "123")
    day, month = day.lstrip("0"), _MONTH_NAMES.get(month, month)
    if day and not template.get("df").lower().startswith("y"):
        return f"{month} {day}, {year}"
    return f"{day} {month} {year}".strip()


def _as_of(template: Template) -> str:
    words = "Since" if template.get("since") else "As of"
    words = "" if template.get("bare") else words.lower() if template.get("lc") else words
    return template.get("alt") or f"{words} {_date(template)}"


def _fraction(template: Template) -> str:
    """With a space before it, since the whole number may stand outside: 3{{frac|1|2}}."""
    *whole, over, under = ["1"] * (2 - len(template.positional())) + template.positional()
    return f"{' '.join(whole)} {over}/{under}"


def _value(template: Template) -> str:
    error, power = template.get("2"), template.get("e")
    error = error if error[:1] in "(+" else f"±{error}"
    return f"{template.get('1')}{error}{power and '×10^' + power} {template.get('u', 'ul')}".strip()


def _district(template: Template) -> str:
    """{{ushr}} shows its third argument, unless that is a code for one of its own wordings."""
    state, number, label = (template.get(key) for key in "123")
    district = "at-large district" if number.upper() == "AL" else f"district {number}"
    return label if len(label) > 2 else f"{state} {district}"


def _joined(separator: str) -> Callable[[Template], str]:
    return lambda template: separator.join(template.positional())


def _last(template: Template) -> str:
    return template.get("text") or "".join(template.positional()[-1:])


def _japanese(template: Template) -> str:
    first, *others = template.positional() or [""]
    return f"{first} ({', '.join(others)})"


def _allmusic(template: Template) -> str:
    url = template.get("url", "1") or "https://www.allmusic.com/{}/{}".format(
        template.get("class"), template.get("id")
    )
    return url if template.get("pure_url") else f"[{url} {template.get('label', 'title', '2')}]"


def _chart_history(template: Template) -> str:
    artist = "-".join(re.findall(r"\w+", template.get("artist").lower().replace("'", "")))
    return f"https://www.billboard.com/artist/{artist}/chart-history/"


_WORDS: Rules[str | Callable[[Template], str]] = Rules({
    # Characters. Those that are markup become entities, which are decoded last.
    "!|pipe": "&#124;",
    "=": "&#61;",
    "'|apostrophe|`|-'|'-|single space": "&#39;",
    "'s": "&#39;s",
    "' ?\"": "&#39;\"",
    "\" ?'": "\"&#39;",
    '-"|"-': '"',
    "okina": "ʻ",
    "nbsp|nbs|spaces?|thinsp|hsp|sp|br|break|pb|clear|-": " ",
    "snd|snds|spnd|sndash|spaced (?:en ?|n)dash": " – ",
    "ndash|en ?dash|--": "–",
    "mdash|mdashb|em ?dash": "—",
    "nbhyph|hyphen": "-",
    r"\*|·|•|dot|middot|bull": " · ",
    "pi": "π",
    "co2": "CO2",
    "solar mass": "$1 solar masses",
    "solar luminosity": "$1 solar luminosities",
    "earth mass": "$1 Earth masses",
    "ma": "$1 million years ago",
    "numero": "No. $1",
    "lord": "Lord",
    "aka": "a.k.a.",
    # Quantities and dates.
    "convert|cvt": _quantity,
    "val": _value,
    "s?frac|fraction": _fraction,
    "e": "×10^$1",
    "formatnum|format ?price|nts|roundup|round|rnd|railgauge|track gauge|höhe": "$1",
    r"us\$|usd": "US$$1",
    r"gbp|£": "£$1",
    r"euro?|€": "€$1",
    r"jpy|¥": "¥$1",
    "inr": "₹$1",
    "inrconvert": lambda t: f"₹{t.get('1')} {_RUPEES.get(t.get('2'), '')}",
    "height": lambda t: " ".join(f"{t.get(u)} {u}" for u in ("m", "cm", "ft", "in") if t.get(u)),
    "currency": "$1 ${2|code}",
    "as ?of": _as_of,
    "death year and age": "$1",
    "(?:birth|death|start|end|film) (?:date|year)(?: and age)?|bda|dob|dts": _date,
    "(?:birth|death|start|end)-date(?: and age)?|date": "$1",
    "(?:nfl|nba) ?y(?:ear)?|.* nfl season|nfl playoff year": "$1",
    "oldstyledate": "$1 $2",
    r"circa|c\.|ca": "c. $1",
    r"floruit|fl\.?": "fl. $1",
    "reign": "r. $1–$2",
    "n[ée]e": "née $1",
    "marriage": "$1 (married $2)",
    "win-loss record": "${w|1}–${l|2}",
    "rating": "$1 out of $2",
    # Other languages.
    "lang|langx|rtl-lang|wikt-lang|transl|transliteration|script|native name": _last,
    "lang-.*|script/.*|pie|iast|nastaliq|hebrew|polytonic|grc-tr|linktext": "${1|text}",
    "ipa": lambda t: "" if t.get("2") else t.get("1"),
    "zh": "${c|s|t|p|1}",
    "nihongo[234]?": _japanese,
    "ill|illm|interlanguage link(?: multi)?": "${lt|1}",
    # Formatting.
    "nowrap|no wrap|nobr|nobreak|small(?:er)?|big|larger?|cent(?:er|re)|em|strong|nobold|noitalic"
    "|sc|small ?caps|sub|mono|code|kbd|var|mvar|math|overline|underline|u|abbr|tooltip"
    "|visible anchor|vanchor|not a typo|proper name|as written|key ?press|flag(?:country|u)?"
    "|subatomic particle|stnlnk|rws|ipa ?[abs]?link": "$1",
    "sup": "<sup>$1</sup>",
    "sic|chem2?|gaps|music": _joined(""),
    "resize|font ?colou?r|colou?r|sort|cuegloss|longitem|align": _last,
    "angbr|vr|angle brackets?": "⟨$1⟩",
    "bracket": "&#91;$1&#93;",
    "clarify[ -]?span": "${1|text}",
    "sortname|bibleverse(?:-[a-z]+)?|bibleref.*": "$1 $2",
    "won|win": "Won",
    "nom|nominated": "Nominated",
    "yes|no|n/a|tba|pending|partial|dunno": "$1",
    # Names.
    "uss|hms|hmas|hmcs|sms|smu|ss|rms|mv|ins": lambda t: f"{t.name.upper()} {t.get('1')}",
    "ship": "$1 $2",
    "sclass2?-?": "$1-class $2",
    "usc|unitedstatescode": "$1 U.S.C. § $2",
    "ussc": "$1 U.S. $2 ($3)",
    "ushr": _district,
    "usbill": lambda t: f"{t.get('2').upper()} {t.get('3')}",
    "#if": lambda t: t.get("2") if t.get("1") else t.get("3"),
    "#ifeq": lambda t: t.get("3") if t.get("1") == t.get("2") else t.get("4"),
    # Blocks.
    "hlist|ubl|ubil|unbulleted list|bulleted list|blist|ordered list|collapsible list"
    "|unbulleted list citebundle|multiref2?": _joined("; "),
    "flat ?list|plain ?list|columns-list|div col|indent": "\n${1|content}\n",
    "(?:block|c|r|poem ?)?quote|quotation|bq|poem quote": "\n\n${1|text|quote}\n\n",
    "end|s-end|end box|col-end|(?!div col).* (?:end|bottom)": "\n|}\n",
    # Identifiers and links, in the form that they have in running text.
    "isbn|isbnt": "ISBN $1",
    "doi": "doi:${1|id}",
    "arxiv": lambda t: "arXiv:" + (t.get("id") or "/".join(t.positional())),
    "pmid|pmc|jstor|oclc|issn": lambda t: f"{t.name.upper()} {t.get('1', 'id')}",
    "url|official url|usurped": "${1|url}",
    "webarchive": "[${url} ${title}]",
    "wayback": "[https://web.archive.org/web/*/${url|1} ${title}]",
    "google books|gburl|gbook": "https://books.google.com/books?id=${id|1}",
    "youtube": "[https://www.youtube.com/watch?v=${id|1} ${title|2}]",
    "imdb title": "[https://www.imdb.com/title/tt${id|1} ${title|2}]",
    "imdb name": "[https://www.imdb.com/name/nm${id|1} ${name|2}]",
    "allmusic": _allmusic,
    "billboardurlbyname": _chart_history,
    "hdl": "https://hdl.handle.net/${id|1}",
    "proquest": "https://www.proquest.com/docview/${id|1}",
    "harvid|sfnref": lambda t: "CITEREF" + "".join(t.positional()),
})  # fmt: skip


def has_words(name: str) -> bool:
    """Whether a template has a rule."""
    return _WORDS.get(name) is not None


def words(template: Template) -> str:
    """What an inline template shows."""
    rule = _WORDS.get(template.name) or ""
    if isinstance(rule, str):
        return _ARGUMENT.sub(lambda keys: template.get(*(keys[1] or keys[2]).split("|")), rule)
    return rule(template)
