"""Expand templates from the inside out. mwparserfromhell parses those that nest."""

import re
from collections.abc import Callable
from functools import lru_cache

from mwparserfromhell.parser import CTokenizer, tokens
from mwparserfromhell.parser.tokenizer import Tokenizer

from tdb.loaders.wikitext import limits

_PARAMETER = re.compile(r"\{\{\{[^{}|]*+\|?([^{}]*+)\}\}\}")
_PIPED_LINK = re.compile(r"\[\[[^\[\]{}|]*+\|[^\[\]{}]*+")
_LONE_BRACE = re.compile(r"\{(?:(?=\{\{)|(?<!\{\{)(?!\{))")
_MASK = bytes(byte if byte in b"{|}" else ord("x") for byte in range(256))
_NOT_A_KEY = re.compile(r"[\[<\x01\x05]")
_MAX_NAME = 200
_NAME = re.compile(rf"\{{\{{([^{{}}|]{{0,{_MAX_NAME}}})")
# Stands for a pipe inside a link, which separates no arguments.
_PIPE = "\x03"


class Template:
    """One use of a template. The templates inside its arguments are already expanded."""

    __slots__ = ("args", "name", "wikitext")

    def __init__(self, wikitext: str, parts: list[str]) -> None:
        self.wikitext = wikitext
        name, first = parts[0], None
        if ":" in name:
            name, first = _split_name(name)
        self.name: str = _name(name[:_MAX_NAME])
        # A parser function, such as {{formatnum:12}}, has its first argument after a colon.
        self.args = args = {} if first is None else {"1": first}
        position = len(args)
        for part in parts[1:]:
            key, equals, value = part.partition("=")
            if equals and len(key) < _MAX_NAME and (key := _key(key)):
                if value := value.strip():
                    args[key] = value
            else:
                position += 1
                args[str(position)] = part.strip()

    def get(self, *keys: str) -> str:
        """The first of these arguments that is not empty."""
        for key in keys:
            if value := self.args.get(key):
                return value
        return ""

    def written_name(self) -> str:
        """The name with its capitals, for a template that shows its own name: {{XIXe}}."""
        return _split_name(self.wikitext[2:-2].partition("|")[0])[0].strip()

    def positional(self) -> list[str]:
        """The arguments without a name that are not empty."""
        return [value for key, value in self.args.items() if value and key.isdecimal()]


@lru_cache(maxsize=10_000)
def _key(written: str) -> str:
    """The name of an argument, or nothing if the equals sign is part of a link, tag or mark."""
    return "" if _NOT_A_KEY.search(written) else written.strip().lower()


@lru_cache(maxsize=10_000)
def _name(written: str) -> str:
    return " ".join(written.replace("_", " ").lower().lstrip("{").split())


def _split_name(written: str) -> tuple[str, str | None]:
    name, colon, rest = written.partition(":")
    if rest and name.strip().lower() in ("template", "subst", "safesubst"):
        name, colon, rest = rest.partition(":")
    return name, rest.strip() if colon else None


def first_name(wikitext: str) -> str:
    """The name of the template that starts the wikitext, without parsing it."""
    name = wikitext[2 : min(len(wikitext) - 2, _MAX_NAME)].partition("|")[0]
    return _name(_split_name(name)[0] if ":" in name else name)


def names_in(wikitext: str) -> list[str]:
    """The name of each template, without parsing it."""
    return [_name(_split_name(name)[0]) for name in _NAME.findall(wikitext)]


def expand(
    wikitext: str,
    render: Callable[[Template], str],
    shortcut: Callable[[str], str | None] = lambda _: None,
) -> str:
    """The wikitext with each closed template replaced by what `render` makes of it.

    An outermost template is not parsed if `shortcut` can tell that from its wikitext.
    """
    # Most refs hold one flat template and nothing else.
    if wikitext.rfind("{") == 1 and wikitext[0] == "{" and wikitext.find("}}") == len(wikitext) - 2:
        return render(Template(wikitext, _split_flat(wikitext[2:-2])))
    pieces: list[str] = []
    position = 0
    if "{{{" in wikitext:
        # Nobody passes arguments to an article, so {{{name|default}}} is its default.
        wikitext = _PARAMETER.sub(r"\1", wikitext)
    for start, end, depth in _outermost(wikitext):
        piece = wikitext[start:end]
        if (text := shortcut(piece)) is None:
            if depth:
                limits.NESTING.check(depth + 1)
                text = _expand_nested(piece, render)
            else:
                text = render(Template(piece, _split_flat(piece[2:-2])))
        pieces += wikitext[position:start], text
        position = end
    return "".join(pieces) + wikitext[position:]


def _outermost(wikitext: str) -> list[tuple[int, int, int]]:
    """The start, end and depth of each closed template that lies within no other."""
    spans: list[tuple[int, int, int]] = []
    opened: list[int] = []
    opener, position = wikitext.find("{{"), 0
    while (opened or opener >= 0) and (closer := wikitext.find("}}", position)) >= 0:
        position = closer + 2
        while 0 <= opener < closer:
            opened.append(opener)
            opener = wikitext.find("{{", opener + 2)
        if opened:
            start, depth = opened.pop(), 0
            while spans and spans[-1][0] > start:
                depth = max(depth, spans.pop()[2] + 1)
            spans.append((start, position, depth))
    return spans


def _hide_link_pipes(text: str) -> str:
    return _PIPED_LINK.sub(lambda link: link[0].replace("|", _PIPE), text)


def _split_flat(inside: str) -> list[str]:
    if "[[" not in inside or not _PIPED_LINK.search(inside):
        return inside.split("|")
    return [part.replace(_PIPE, "|") for part in _hide_link_pipes(inside).split("|")]


def _expand_nested(wikitext: str, render: Callable[[Template], str]) -> str:
    # The tokenizer backtracks over every unclosed tag, link or heading, in quadratic time. It gets
    # a copy of the same length that shows only what structures templates, all of it closed.
    masked = _hide_link_pipes(wikitext).encode("ascii", "replace").translate(_MASK).decode()
    stack: list[tuple[int, list[list[str]]]] = []
    parts: list[list[str]] = [[]]
    position = 0
    # CTokenizer is None where mwparserfromhell was installed without a compiler.
    for token in (CTokenizer or Tokenizer)().tokenize(_LONE_BRACE.sub("x", masked), 0, True):
        kind = type(token)
        if kind is tokens.Text:
            start, position = position, position + len(token["text"])
            parts[-1].append(wikitext[start:position])
        elif kind is tokens.TemplateParamSeparator:
            position += 1
            parts.append([])
        elif kind is tokens.TemplateOpen:
            stack.append((position, parts))
            position, parts = position + 2, [[]]
        else:
            position, arguments = position + 2, list(map("".join, parts))
            start, parts = stack.pop()
            parts[-1].append(render(Template(wikitext[start:position], arguments)))
    return "".join(parts[0])
