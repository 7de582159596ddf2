"""Write the rows of sql/corpus/export.sql as the files of WCCC and CSP."""

from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

Row = tuple[Any, ...]

_Reference = tuple[str | None, dict[str, str | None]]  # Its name, and its location in each source.
_Citation = tuple[int, int, str | None]  # Its offset, its reference, and its own location.

# Compression is most of the work. The default takes 60% longer, for files that are 2% smaller.
_ZIP_LEVEL = 4


def write_lines(path: Path, lines: Iterable[Sequence[object]]) -> None:
    """A file of fields between tabs."""
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(map(_line, lines))


def write_csp(folder: Path, batch: int, articles: Iterable[Row]) -> None:
    """One batch's file."""
    lines = ([number, *fields] for number, sentences in articles for fields in sentences)
    write_lines(folder / f"batch{batch}.tsv", lines)


def write_wccc(folder: Path, batch: int, articles: Iterable[Row]) -> None:
    """One batch's zip file, with five files for each article."""
    (path := folder / "batches" / f"batch{batch}.zip").parent.mkdir(exist_ok=True)
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=_ZIP_LEVEL) as archive:
        for number, *article in articles:
            for suffix, pieces in _wccc_files(*article).items():
                archive.writestr(f"{number}{suffix}.txt", "".join(pieces))


def _wccc_files(
    title: str | None,
    text: str,
    sources: list[tuple[str | None, str]],
    references: list[_Reference],
    citations: list[_Citation],
) -> dict[str, Iterable[str]]:
    references, cited = _without_own_locations(references, citations)
    source_names = _distinct_names([name for name, _ in sources], "SRC")
    reference_names = _distinct_names([name for name, _ in references], "REF")
    marks = [(offset, reference_names[n]) for offset, n in cited]
    pairs = (
        [field for n, location in locations.items() for field in (source_names[int(n)], location)]
        for _, locations in references
    )
    return {
        "": [title or "", "\n\n", *_marked(text, marks)],
        "_text": [text],
        "_citations": map(_line, marks),
        "_references": (_line([name, *p]) for name, p in zip(reference_names, pairs, strict=True)),
        "_sources": map(_line, zip(source_names, map(itemgetter(1), sources), strict=True)),
    }


def _without_own_locations(
    references: list[_Reference], citations: list[_Citation]
) -> tuple[list[_Reference], list[tuple[int, int]]]:
    """WCCC keeps locations in references, so a citation with its own gets its own reference."""
    added: dict[tuple[int, str], int] = {}
    cited = [
        (offset, added.setdefault((n, location), len(references) + len(added)) if location else n)
        for offset, n, location in citations
    ]
    own: list[_Reference] = [(None, dict.fromkeys(references[n][1], at)) for n, at in added]
    return references + own, cited


def _distinct_names(names: list[str | None], prefix: str) -> list[str]:
    """Keep each name that tells its owner apart, and make up the others."""
    chosen: dict[str, None] = {}
    for n, written in enumerate(names):
        name = _field(written or f"{prefix}_{n}")
        while name in chosen:
            name += f"_{n}"
        chosen[name] = None
    return list(chosen)


def _marked(text: str, marks: list[tuple[int, str]]) -> Iterator[str]:
    start = 0
    for offset, name in sorted(marks, key=itemgetter(0)):
        yield f"{text[start:offset]}[{name}]"
        start = offset
    yield text[start:]


def _line(fields: Sequence[object]) -> str:
    return "\t".join(map(_field, fields)) + "\n"


def _field(value: object) -> str:
    """The formats have no quoting."""
    text = "" if value is None else str(value)
    return text.replace("\t", " ").replace("\n", " ").replace("\r", " ")
