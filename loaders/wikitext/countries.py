"""The countries that flag templates name, by a code or in words."""

import re
import tomllib
from functools import cached_property
from pathlib import Path

_WORD_END = re.compile(r"[ -]|$")


class Countries:
    """The names of countries in one language. They are loaded when first needed."""

    def __init__(self, language: str) -> None:
        self._language = language

    def named(self, code: str) -> str:
        """The country with this ISO, IOC or FIFA code. Any other text stays as it is."""
        return self._by_code.get(code, code)

    def starting(self, text: str) -> tuple[str, str]:
        """The country whose code or name starts the text, and the rest: "fra-d" has France."""
        for end in reversed([found.start() for found in _WORD_END.finditer(text)]):
            if country := self._by_spelling.get(text[:end].lower()):
                return country, text[end:]
        return "", text

    @cached_property
    def _by_spelling(self) -> dict[str, str]:
        return {each.lower(): name for code, name in self._by_code.items() for each in (code, name)}

    @cached_property
    def _by_code(self) -> dict[str, str]:
        from babel import Locale, localedata
        from babel.core import get_global

        data = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
        language = self._language if localedata.exists(self._language) else "en"
        names = {**Locale.parse(language).territories, **data.get(language, {})}
        iso = {code: short for code, (short, *_) in get_global("territory_aliases").items()}
        current = {code: short for code, short in iso.items() if len(code) == 3 and code.isalpha()}
        return {
            code: names[short]
            for code, short in (current | data["codes"]).items()
            if short in names
        } | {code: names.get(code, name) for code, name in data["en"].items() if len(code) > 2}
