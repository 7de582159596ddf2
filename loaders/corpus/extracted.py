"""An article's rows in COPY's text format, so that the workers do the formatting too."""

from typing import Any, NamedTuple, Self

Row = tuple[Any, ...]

_ESCAPES = {"\\": r"\\", "\n": r"\n", "\t": r"\t", "\r": r"\r"}  # The backslash must come first.


class Extracted(NamedTuple):
    """An article's rows by table, without the ids that a load gives out."""

    lines: dict[str, bytes]
    sentences: dict[str, list[int]]  # Each row's cited sentence, counted from 0, where it has one.
    unknown_templates: list[str]

    def count(self, table: str) -> int:
        """How many rows it has in the table."""
        return self.lines[table].count(b"\n")

    def untitled(self) -> Self:
        """The same without the title, which is the first column of the article's own row."""
        _, tab, rest = self.lines["articles"].partition(b"\t")
        return self._replace(lines=self.lines | {"articles": rb"\N" + tab + rest})

    def numbered(self, table: str, corpus_id: int, article_id: int, first_sentence: int) -> bytes:
        """The table's rows, each after its ids."""
        owner, lines = b"%d\t%d\t" % (corpus_id, article_id), self.lines[table]
        if table not in self.sentences:
            return lines and owner + lines[:-1].replace(b"\n", b"\n" + owner) + b"\n"
        rows = zip(self.sentences[table], lines.split(b"\n"), strict=False)
        return b"".join([b"%b%d\t%b\n" % (owner, first_sentence + n, line) for n, line in rows])


def copy_format(rows: list[Row]) -> bytes:
    """A line for each row. psycopg can format rows only on a connection."""
    columns = map(_column, zip(*rows, strict=True))
    lines = map("\t".join, zip(*columns, strict=True))
    return "\n".join([*lines, ""]).encode().replace(b"\0", rb"\N")


def _column(values: Row) -> list[str]:
    """Most columns need no escaping. NUL, which no text holds, stands for NULL until the end."""
    fields = ["\0" if value is None else f"{value}" for value in values]
    whole = "".join(fields)
    for character, escape in _ESCAPES.items():
        if character in whole:
            fields = [field.replace(character, escape) for field in fields]
    return fields
