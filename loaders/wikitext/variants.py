"""Choose one script where a wiki is written in several, as the Chinese one is."""

import re

# -{zh-hans:打印机;zh-hant:印表機}-, with any flags before a pipe.
_CONVERSION = re.compile(
    r"-\{(?!\{)(?:([A-Za-z;\s-]{1,40})\|)?((?>(?:[^{}]++|\{\{[^{}]*+\}\})*))\}-"
)
_VARIANT = re.compile(r"(?:^|;)\s*([a-z]{2}(?:-[a-z]{2,4})?)\s*:")
# These flags set a rule for the whole page, or its title, and show nothing.
_HIDDEN = {"H", "T", "-"}


def one_variant(wikitext: str, preferred: list[str]) -> str:
    """The wikitext with each conversion replaced by the first of these variants that it has."""

    def chosen(conversion: re.Match[str]) -> str:
        flags, text = conversion.groups("")
        if flags.strip() in _HIDDEN:
            return ""
        _, *pieces = _VARIANT.split(text)
        variants = dict(zip(pieces[::2], pieces[1::2], strict=True))
        offered = [*filter(None, map(variants.get, preferred)), *variants.values()]
        return offered[0].strip("; ") if offered else text

    return _CONVERSION.sub(chosen, wikitext) if preferred else wikitext
