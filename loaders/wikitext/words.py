"""The words that a template shows, from the patterns in a wiki's rules.

docs/extraction.md describes the patterns, under "Rules for a wiki".
"""

import re
from collections.abc import Callable
from typing import Any

from tdb.loaders.wikitext.templates import Template

Words = Callable[[Template], str]
# What one `${...}` stands for, or None if the template does not give it.
_Slot = Callable[[Template], str | None]

_SLOT = re.compile(r"\$([0-9*]|\{[^}]+\})")
_NUMBER = re.compile(r"([-−+]?)([1-9][0-9]{0,30}|0)(?:\.([0-9]+))?(?![0-9,.]| [0-9])")


class Wording:
    """How one wiki writes numbers, months and units, and the patterns that use them."""

    def __init__(self, data: dict[str, Any]) -> None:
        self._numbers, self._units, self._ranges = data["numbers"], data["units"], data["ranges"]
        self._patterns = data["patterns"]
        self._months = {str(n): name for n, name in enumerate(data["text"]["months"][:12], 1)}
        self._filters: dict[str, Callable[[str], str]] = {
            "": str,
            "number": self.number,
            "month": lambda text: self._months.get(text.lstrip("0"), text),
            "day": lambda text: text.lstrip("0"),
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
            "@quantity": self._quantity,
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
        """The quantity in its first unit: {{convert|5|to|7|km|mi}} is "5 to 7 km"."""
        first, *rest = template.positional()[:9] or [""]
        text = self.number(first)
        while len(rest) > 1 and rest[0] in self._ranges:
            text, rest = text + self._ranges[rest[0]] + self.number(rest[1]), rest[2:]
        # A second number with a unit of its own continues the first, as in 6 ft 2 in.
        compound = len(rest) > 2 and rest[1][0].isdigit() and rest[2].isalpha()
        for unit in rest[: 3 if compound else 1]:
            # A multiple stands before its unit, as in e6acre.
            parts = [unit[:2], unit[2:]] if unit[:2] in ("e3", "e6", "e9") else [unit]
            text += "".join(f" {self._units.get(part, part)}" for part in parts)
        return text
