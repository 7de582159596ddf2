"""Write checked claims as one self-contained HTML page, and say what their parts are."""

from collections import Counter
from datetime import UTC, date, datetime
from os import PathLike
from pathlib import Path

from tdb.db import Rows, TdbError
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


def write(rows: Rows, page: Path) -> None:
    claims = rows.dicts()
    html = template(Path(__file__).with_name("check_page.html")).render(
        claims=claims,
        counts=Counter(claim["verdict"] for claim in claims),
        caution=CAUTION,
        sources_from=SOURCES_FROM,
        day=day,
        today=date.today(),
    )
    page.write_text(html, encoding="utf-8")
