"""The words that a template shows, from the patterns in a wiki's rules.

docs/extraction.md describes the patterns, under "Rules for a wiki".
"""

import re
from collections.abc import Callable
from typing import Any

from tdb.loaders.wikitext.countries import Countries
from tdb.loaders.wikitext.model import GAP
from tdb.loaders.wikitext.quantities import Quantities
from tdb.loaders.wikitext.templates import Template

Words = Callable[[Template], str]
# What one `${...}` stands for, or None if the template does not give it.
_Slot = Callable[[Template], str | None]

_SLOT = re.compile(r"\$([0-9*]|\{[^}]+\})")
_REMARK = re.compile(r" \([^()]*\)$")
_NUMBER = re.compile(r"([-−+]?)([1-9][0-9]{0,30}|0)(?:\.([0-9]+))?(?![0-9,.]| [0-9])")


class Wording:
    """How one wiki writes numbers, months and units, and the patterns that use them."""

    def __init__(self, data: dict[str, Any], language: str) -> None:
        self.countries = Countries(language)
        self._numbers, self._patterns = data["numbers"], data["patterns"]
        self._quantities = Quantities(data, self.number, english=language in ("en", "simple"))
        self._months = {str(n): name for n, name in enumerate(data["text"]["months"][:12], 1)}
        self._filters: dict[str, Callable[[str], str]] = {
            "": str,
            "number": self.number,
            "month": lambda text: self._months.get(text.lstrip("0"), text),
            "day": lambda text: text.lstrip("0"),
            "country": self.countries.named,
            "bare": lambda text: _REMARK.sub("", text),
            "upper": str.upper,
            "page": lambda text: text.replace(" ", "_"),
            "slug": lambda text: "-".join(re.findall(r"\w+", text.lower().replace("'", ""))),
        }
        self._arguments: dict[str, Words] = {
            "0": Template.written_name,
            "*": lambda template: " ".join(template.positional()),
            "-1": lambda template: "".join(template.positional()[-1:]),
            "@joined": lambda template: "".join(template.positional()),
            "@list": lambda template: "; ".join(template.positional()),
            "@others": lambda template: ", ".join(template.positional()[1:]),
            "@named": _named,
            "@quantity": self._quantity,
            "@height": self._height,
            "@flag": self._flag,
            "@pairs": _pairs,
            "@ifeq": lambda t: t.get("3") if t.get("1") == t.get("2") else t.get("4"),
        }

    def compile(self, patterns: str | list[str], strict: bool = False) -> Words:
        """The first pattern whose arguments are all given applies.

        Failing that, the last applies with what there is, unless it has a condition or `strict`.
        """
        patterns = [patterns] if isinstance(patterns, str) else patterns
        choices = list(map(self._parse, patterns))
        strict = strict or any("=" in slot for slot in _SLOT.findall(patterns[-1]))

        def words(template: Template) -> str:
            for form, slots in choices:
                values = [slot(template) for slot in slots]
                if None not in values:
                    text = form.format(*values)
                    return text.rstrip(" ") if form.endswith("{}") else text
            return "" if strict else form.format(*(value or "" for value in values)).strip(" ")

        return words

    def _parse(self, pattern: str) -> tuple[str, list[_Slot]]:
        pieces = _SLOT.split(pattern)
        form = "{}".join(text.replace("{", "{{").replace("}", "}}") for text in pieces[::2])
        return form, [self._slot(written.strip("{}")) for written in pieces[1::2]]

    def _slot(self, written: str) -> _Slot:
        if written.startswith("@") and written not in self._arguments:
            return self.compile(self._patterns[written[1:]])
        written, is_condition, expected = written.partition("=")
        keys, _, name = written.partition(":")
        arguments, change = list(map(self._argument, keys.split("|"))), self._filters[name]
        matches = re.compile(expected, re.I | re.S).fullmatch

        def slot(template: Template) -> str | None:
            for argument in arguments:
                if value := argument(template):
                    return ("" if matches(value) else None) if is_condition else change(value)
            return None

        return slot

    def _argument(self, key: str) -> Words:
        return self._arguments.get(key) or (lambda template: template.args.get(key, ""))

    def number(self, text: str) -> str:
        """The text, with the number that starts it written as the wiki writes numbers."""
        if not (found := _NUMBER.match(text)):
            return text
        sign, whole, fraction = found.groups("")
        if len(whole) >= self._numbers["grouped_from_digits"]:
            whole = f"{int(whole):,}".replace(",", self._numbers["thousands"])
        fraction = fraction and self._numbers["decimal"] + fraction
        return f"{sign}{whole}{fraction}{text[found.end() :]}"

    def _quantity(self, template: Template) -> str:
        options = template.args if template.name != "cvt" else {"abbr": "on", **template.args}
        return self._quantities.words(template.positional(), options)

    def _height(self, template: Template) -> str:
        """{{height|ft=6|in=2}} names its units, and shows the other system too."""
        units = [unit for unit in ("m", "cm", "ft", "in") if unit in template.args]
        given = [each for unit in units for each in (template.args[unit], unit)]
        return self._quantities.words([*given, "m" if "ft" in units else "ftin"], {"abbr": "on"})

    def _flag(self, template: Template) -> str:
        """{{URU}} is Uruguay. A code is in capitals, so {{and}} is not Andorra."""
        name = template.written_name()
        country, rest = self.countries.starting(name)
        spelling = name.removesuffix(rest)
        return country if country and (spelling.isupper() or spelling == country) else GAP


def _named(template: Template) -> str:
    """The arguments that have a code for a name, as in "ESRB: E; PEGI: 7"."""
    named = ((key, value) for key, value in template.args.items() if not key.isdecimal())
    return "; ".join(f"{key.upper()}: {value}" for key, value in named)


def _pairs(template: Template) -> str:
    """The arguments without a name as the rows of a table with two columns."""
    cells = template.positional()
    return "".join("\n|-\n|" + "||".join(cells[n : n + 2]) for n in range(0, len(cells), 2))
