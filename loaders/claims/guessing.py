"""Recognise tables that each come from one source, and have a row for each object."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from tdb.db import TdbError
from tdb.loaders.claims.columns import Columns
from tdb.loaders.claims.keys import MOSTLY, possible_keys
from tdb.loaders.tabular import Batch, Column
from tdb.loaders.tabular.headers import is_number

_BY_NAME = "{source}"


def can_name_sources(tables: Sequence[str]) -> bool:
    """Whether these are several files or sheets, with names that differ and hold no year."""
    names = [PurePath(table).name for table in tables]
    is_distinct = len({PurePath(name).stem for name in names}) == len(names) > 1
    without_years = {re.sub(r"(?:19|20)\d\d[\d_.-]*", "", name) for name in names}
    is_file = not any(name.startswith("<") for name in names)
    return is_distinct and is_file and len(without_years) == len(names)


def guessed(given: Columns, batch: Batch, table: str) -> Columns | None:
    """The columns that the user would give for one source's own table. None if it is not one."""
    if given.source or given.source_columns or not given.has_source:
        return None
    header = given.header(batch.header, table, given.in_name(table))
    own = given.header(batch.header, table)
    if given.has_usual(own, "source") and "source" not in given.in_name(table):
        return None
    if any(map(is_number, batch.header)):
        return None
    guess = replace(given, from_name=given.from_name or _BY_NAME)
    if not given.object and not given.has_usual(header, "object"):
        if not (keys := possible_keys(batch, own.names)):
            return None
        guess = replace(guess, object=[own.names[keys[0]]])
    has_value = len(given.value) == 1 if given.value else given.has_usual(header, "value")
    if not has_value and not given.attribute and not given.has_usual(header, "attribute"):
        guess = replace(guess, wide=True)
    try:
        at = guess.locate(batch.header, table)
    except TdbError:
        return None
    keys = [n for n in (*at.object, at.attribute, at.time) if n is not None and n < at.width]
    return guess if keys and _names_each_row([batch.column(n) for n in keys]) else None


def as_options(guess: Columns, given: Columns) -> str:
    """What the guess adds to the command."""
    words = [] if given.from_name else ["--from-name", _BY_NAME]
    words += [] if guess.object == given.object else ["--object", *guess.object]
    return shlex.join(words + ([] if guess.wide == given.wide else ["--wide"]))


def _names_each_row(columns: Sequence[Column]) -> bool:
    keys = np.stack([column.codes for column in columns], axis=1)[columns[0].where(str.strip)]
    return len(np.unique(keys, axis=0)) >= MOSTLY * len(keys)
