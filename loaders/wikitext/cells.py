"""The cells of tables and the fields of infoboxes as a reader sees them, with their marks."""

import re
from collections.abc import Iterable

from tdb.loaders.wikitext.inline import plain, unlink
from tdb.loaders.wikitext.marks import MARK, NO_BREAK, OPEN, Block, Marks

_BETWEEN_ITEMS = re.compile(r"\n(?:[*#:;]+|\|\})|</?(?i:br|li|hr)\b[^<>]*+>")
# The letter of a note below the table would join the word before it: Porto-Novo<sup>a</sup>.
_NOTE_LETTER = re.compile(r"<sup>[\[(]?[a-h][\])]?</sup>")
# Most cells are words, numbers and punctuation, with single spaces between the words.
_PLAIN = re.compile(r"""(?>(?:[^\W_]++|[,.:/%$"–—-]++| (?=[\w"$]))*)""")


def shown(wikitext: str, separator: str = "; ") -> str:
    """A cell or field without wikilinks, on one line. The separator stands between its items."""
    if wikitext[:1] not in ": " and _PLAIN.fullmatch(wikitext):
        return wikitext
    if "<sup>" in wikitext:
        wikitext = _NOTE_LETTER.sub("", wikitext)
    if len(items := _BETWEEN_ITEMS.split("\n" + wikitext)) == 1:
        return plain(wikitext)
    return joined([plain(item).rstrip(",") for item in items], separator)


def unlinked(wikitext: str, marks: Marks) -> str:
    """Wikitext without its links. The cited caption of an image becomes a block of its own."""
    return unlink(wikitext, lambda text: text and marks.add(Block("caption", [shown(text, " ")])))


def words(text: str) -> str:
    """A shown text without its marks."""
    return (MARK.sub("", text) if OPEN in text else text).replace(NO_BREAK, " ").strip()


def marks_in(text: str) -> str:
    """A shown text without its words."""
    return "".join(MARK.findall(text))


def is_blank(text: str) -> bool:
    """Whether a shown text has only marks and dashes."""
    return not (MARK.sub("", text) if OPEN in text else text).strip("—–- ")


def labelled(label: str | None, text: str) -> str:
    """A shown text after its label: "Birth place: Ames"."""
    return f"{label}: {text}" if label and not is_blank(text) else text


def titled(title: str, row: str) -> str:
    """A row after the title of its table."""
    return f"{title}; {row}" if title and not is_blank(row) else row


def joined(texts: Iterable[str], separator: str = "; ") -> str:
    """Shown texts on one line. A blank one adds only its marks."""
    line = before = ""
    for text in texts:
        if not is_blank(text):
            # A remark in parentheses continues the item above it.
            line += (" " if before and text[0] == "(" else before) + text
            before = separator
        elif OPEN in text:
            line += marks_in(text)
    return line
