"""Tell from where it stands whether a template without a rule had words in a sentence.

Those that had become a visible gap. The others are boxes and tags, and leave nothing.
"""

import re

from tdb.loaders.wikitext.marks import CLOSE, OPEN, UNKNOWN, UNKNOWN_END, UNKNOWN_MARK

_ANY_MARK = f"[{UNKNOWN}{OPEN}][0-9]+[{UNKNOWN_END}{CLOSE}]"
# Templates on a line of their own, or directly before other markup or the bold name in a lead.
_BOXES = re.compile(
    rf"\n[ \t]*+{_ANY_MARK}(?>(?:[ \t]*+{_ANY_MARK})*)(?:[ \t]*+(?=[\n|!*#=]|\{{\||\Z)|(?='''))"
)
_REST = rf"[0-9]+{UNKNOWN_END}(?>(?:{UNKNOWN}[0-9]+{UNKNOWN_END})*)"
# Templates attached to a full stop or a footnote, or left after the last sentence.
_TAGS = re.compile(
    rf"""{UNKNOWN}(?:(?:(?<=[.!?。{CLOSE}].)|(?<=[.!?]["”»)].)){_REST}(?![\w'])"""
    rf"|(?<=[.!?。{CLOSE}] .){_REST}(?=(?:\s|{_ANY_MARK}){{0,20}}\Z))"
)


def without_boxes(page: str) -> str:
    """A page without the unknown templates that stand outside its running text."""
    return _BOXES.sub(lambda line: UNKNOWN_MARK.sub("", line[0]), "\n" + page)


def without_tags(block: str) -> str:
    """A paragraph or other block without the unknown templates between its sentences."""
    return _TAGS.sub("", block)
