"""Write a checked text as one self-contained HTML page, with the evidence beside each sentence."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, date, datetime
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from tdb.checking.reading import Statement
from tdb.checking.results import Result
from tdb.db import TdbError
from tdb.finding.claims import Text
from tdb.finding.drafts import Sentence
from tdb.pages import template

CAUTION = (
    "This is Wikipedia's word, as a program reads it, and not the truth. "
    "Read the sentence, and then its sources: tdb has not."
)
SOURCES_FROM = {
    "sentence": "Its sources",
    "paragraph": "It cites nothing. The next citation in its paragraph",
    "body": "It cites nothing. The sources of a similar sentence in the article's body",
    None: "It cites nothing",
}


def destination(path: str | PathLike[str]) -> Path:
    """Refuse a path before the claims are judged, which takes a while."""
    page = Path(path)
    if page.suffix.lower() not in (".html", ".htm"):
        raise TdbError(f"-o writes a web page, so end {page} in .html. --format prints others.")
    if not page.parent.is_dir():
        raise TdbError(f"There is no folder {page.parent}.")
    return page


def day(time: datetime | str) -> date:
    """A revision's date in UTC, as its history shows it. JSON holds a time as text."""
    return datetime.fromisoformat(str(time)).astimezone(UTC).date()


class _Passage(NamedTuple):
    """A block of the text in pieces. A piece that was checked comes with its result."""

    kind: str
    pieces: list[tuple[str, Result | None]]


def write(
    path: Path,
    texts: Sequence[Text],
    statements: Sequence[Sequence[Statement]],
    results: Sequence[Result],
) -> None:
    """Each text has its statements, and `results` has a row for each of those in turn."""
    numbered = [row | {"number": number} for number, row in enumerate(results, 1)]
    rows = iter(numbered)
    shown = [
        (text.id, list(_passages(text, [(each.sentence, next(rows)) for each in its])))
        for text, its in zip(texts, statements, strict=True)
    ]
    html = template(Path(__file__).with_name("draft.html")).render(
        texts=shown,
        doubtful=[row for row in numbered if row["verdict"] == "may disagree"],
        counts=Counter(row["verdict"] for row in results),
        caution=CAUTION,
        sources_from=SOURCES_FROM,
        day=day,
        today=date.today(),
    )
    path.write_text(html, encoding="utf-8")


def _passages(text: Text, checked: Iterable[tuple[Sentence, Result]]) -> Iterator[_Passage]:
    by_block = defaultdict(list)
    for sentence, result in checked:
        by_block[sentence.block].append((sentence, result))
    for number, (kind, words) in enumerate(text.blocks):
        pieces: list[tuple[str, Result | None]] = []
        end = 0
        for sentence, result in by_block[number]:
            pieces += [(words[end : sentence.start], None), (sentence.text, result)]
            end = sentence.start + len(sentence.text)
        yield _Passage(kind, [*pieces, (words[end:], None)])
