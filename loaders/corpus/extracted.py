"""An article's rows in COPY's text format, so that the workers do the formatting too."""

from typing import Any, NamedTuple

Row = tuple[Any, ...]


class Extracted(NamedTuple):
    """An article's rows by table, without the ids that a load gives out."""

    lines: dict[str, bytes]
    sentences: dict[str, list[int]]  # Each row's cited sentence, counted from 0, where it has one.
    unknown_templates: list[str]

    def count(self, table: str) -> int:
        """How many rows it has in the table."""
        return self.lines[table].count(b"\n")

    def numbered(self, table: str, corpus_id: int, article_id: int, first_sentence: int) -> bytes:
        """The table's rows, each after its ids."""
        owner, lines = b"%d\t%d\t" % (corpus_id, article_id), self.lines[table]
        if table not in self.sentences:
            return lines and owner + lines[:-1].replace(b"\n", b"\n" + owner) + b"\n"
        rows = zip(self.sentences[table], lines.split(b"\n"), strict=False)
        return b"".join([b"%b%d\t%b\n" % (owner, first_sentence + n, line) for n, line in rows])


def copy_format(rows: list[Row]) -> bytes:
    """A line for each row. psycopg can format rows only on a connection."""
    return "".join(["\t".join(map(_field, row)) + "\n" for row in rows]).encode()


def _field(value: object) -> str:
    if value is None:
        return r"\N"
    if not isinstance(value, str):
        return f"{value}"
    return value.replace("\\", r"\\").replace("\n", r"\n").replace("\t", r"\t").replace("\r", r"\r")
