"""Read the reliabilities that a user wants a run to start from."""

from collections.abc import Mapping
from os import PathLike
from unicodedata import normalize

from tdb.db import TdbError

Priors = str | PathLike[str] | Mapping[str, float]
"""A file with the columns source and reliability, or the same as a mapping."""


def read_priors(priors: Priors | None) -> dict[str, float]:
    """Each source's prior reliability."""
    if priors is None or isinstance(priors, Mapping):
        return {str(name): _share(value, "The priors") for name, value in (priors or {}).items()}
    from tdb.loaders.tabular import read_records  # slow to import

    found: dict[str, float] = {}
    columns = {"source": ("source", "worker", "vendor"), "prior": ("prior", "reliability")}
    for line, row in read_records(priors, required=columns):
        if not row["prior"]:
            continue
        if not row["source"]:
            raise TdbError(f"{priors}, line {line} names no source. Name it, or remove the row.")
        prior = _share(row["prior"], f"{priors}, line {line}")
        if found.setdefault(normalize("NFC", row["source"]), prior) != prior:
            raise TdbError(f"{priors}, line {line}: {row['source']!r} has two priors. Keep one.")
    if not found:
        raise TdbError(f"{priors} holds no priors. Give it a row for each source that has one.")
    return found


def _share(written: object, where: str) -> float:
    """A share is at most 1, so a comma in it can only be a decimal mark."""
    text = str(written).replace(",", ".")
    try:
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        share = -1
    if not 0 <= share <= 1:
        raise TdbError(f"{where}: {written!r} is not a reliability. Write 0 to 1, or 0% to 100%.")
    return round(share, 9)
