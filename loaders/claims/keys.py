"""Find the column that names a table's objects, and ask where more than one could."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from tdb.db import TdbError
from tdb.loaders.tabular import Batch
from tdb.loaders.tabular.headers import column_key, is_number

MOSTLY = 0.8  # Section titles, subtotals and a few duplicates are allowed for.

_SAMPLE = 5_000  # The rows of each table that are looked at.
_CONFIRMED = 0.9  # The share of the shared objects on which a second key has to agree.
_ROW_NUMBER = re.compile(r"|#|unnamed:0|(?:n|s\W?no?|no|nr|pos|row|line|index|rank)\.?")
_SHARED_CODE = re.compile(r"sku|isbn|issn|ean|gtin|upc|mpn|doi|isin|iata|icao")
_PART_OF_A_NAME = re.compile(r"(?:first|last|given|family|fore|sur|vor|nach)name|prénom|first|last")
_AMOUNT = re.compile(r"(?!0\d)\W*\d")


def possible_keys(batch: Batch, names: Sequence[str]) -> list[int]:
    """The columns that name each row, in order, if one of them is among the first four."""
    cells = _filled_rows(batch)
    keys, is_leading = [], True
    for position, column in enumerate(cells):
        filled, name = list(filter(None, column)), column_key(names[position])
        if _counts_rows(filled) and _ROW_NUMBER.fullmatch(name):
            continue
        # After the first column, numbers that do not repeat are more likely values than codes.
        amounts = sum(bool(_AMOUNT.match(cell)) for cell in filled)
        is_code = is_leading or 2 * amounts < len(filled) or _SHARED_CODE.fullmatch(name)
        if is_code and len(set(filled)) >= MOSTLY * len(column):
            keys.append(position)
        is_leading = False
    return keys if keys and keys[0] < min(len(cells) - 1, 4) else []


class KeyCheck:
    """Refuses a guess of the first possible key, unless the tables leave no doubt of it.

    Where a country's name and its code could both be the key, they pair the rows alike.
    """

    def __init__(self) -> None:
        self._names: list[str] = []
        self._first_said: dict[tuple[str, str], str] = {}  # By the other key's name and the object.
        self._compared, self._agreed = Counter[str](), Counter[str]()

    def add(self, batch: Batch, names: Sequence[str]) -> None:
        """Take the first rows of a table whose key was guessed."""
        first, *others = possible_keys(batch, names)
        cells, name = _filled_rows(batch), column_key(names[first])
        self._names = self._names or [names[n] for n in (first, *others)]
        if _counts_rows(cells[first]) or _PART_OF_A_NAME.fullmatch(name):
            raise self._doubt()
        for n in [] if _SHARED_CODE.fullmatch(name) else others:
            other = column_key(names[n])
            said = dict(zip(cells[first], map(str.casefold, cells[n]), strict=True))
            for object, cell in said.items():
                if (other, object) in self._first_said:
                    self._compared[other] += 1
                    self._agreed[other] += self._first_said[other, object] == cell
                self._first_said.setdefault((other, object), cell)

    def finish(self) -> None:
        """Once all tables are in, one of the other possible keys has to bear the first out."""
        shares = [self._agreed[other] / count for other, count in self._compared.items()]
        if max(shares, default=1) < _CONFIRMED:
            raise self._doubt()

    def _doubt(self) -> TdbError:
        first_two = ",".join(self._names[:2])
        several = f", or several as in --object {first_two}" if len(self._names) > 1 else ""
        return TdbError(
            f"It is not certain that {' or '.join(self._names[:4])} names the same object in each "
            f"table. Name the objects' column with --object{several}."
        )


def _filled_rows(batch: Batch) -> list[list[str]]:
    """Each column's cells, in the rows that have more than a title."""
    columns = [batch.column(n) for n in range(len(batch.header))]
    filled = sum((column.where(str.strip) for column in columns), np.zeros(len(batch.lines)))
    rows = np.flatnonzero(filled > 1)[:_SAMPLE]
    return [[it.texts[code].strip() for code in it.codes[rows].tolist()] for it in columns]


def _counts_rows(cells: Sequence[str]) -> bool:
    numbers = [cell.rstrip(".") for cell in cells if is_number(cell)]
    counts = ([str(first + n) for n in range(len(numbers))] for first in (0, 1))
    return 2 * len(numbers) >= len(cells) and numbers in counts
