"""Fuzz the parsers of values: `python tests/claims/fuzzing.py SECONDS [SEED]`.

A spelling is some pieces of real ones, or a spelling from pairs.txt with a few edits.
"""

import random
import re
import sys
import time
from pathlib import Path

import psycopg

from tdb.db import connect

PIECES = [
    *"0123456789,.-–−/:'\"’″°%‰$€¢kKMBmTZeENSWhs+()[]{}*†½⅛²⁸×^\\é年٣５µΩ&;|#\n\t\xa0    ",
    *["00", "31", "59", "007", "2020", "9999", "0000", "1,234", ".5", "e308", "9" * 20, "x10^"],
    *["jan", "mär", "Q1", "pm", "GMT", "+01:00", "days", "PT", "ft", "kg", "min", "st", "lb"],
    *["USD", "million", "http://", "null", "\\u0000", "&#", '{"choices":', '["a"]', "nan"],
]
COMPARISONS = ["mixed", "number", "text", "date", "time", "names", "boolean", "set", "exact"]
RULES = [
    *((comparison, None) for comparison in COMPARISONS),
    *(("mixed", unit) for unit in ("1", "°", "m", "s", "°F", "pcs")),
]
# The spellings that break a promise: one or two readings, each with a key or missing, the same by
# the quick way and in full, and the same for the spelling with spaces around it.
BROKEN = """
    SELECT raw
    FROM unnest(%(spellings)s::text[]) AS raw, LATERAL (
        SELECT array_agg(r::text), array_agg(key), bool_and((key IS NULL) = (kind = 'missing'))
        FROM tdb_truth.readings(raw, 'text', %(comparison)s, %(unit)s) AS r
    ) AS quick (readings, keys, has_keys), LATERAL (
        SELECT array_agg(r::text)
        FROM tdb_truth.full_readings(raw, 'text', %(comparison)s, %(unit)s, 2068) AS r
    ) AS slow (readings), LATERAL (
        SELECT array_agg(key)
        FROM tdb_truth.readings(' ' || raw || ' ', 'text', %(comparison)s, %(unit)s)
    ) AS padded (keys)
    WHERE
        (cardinality(quick.keys) <= 2 AND has_keys AND quick.readings = slow.readings) IS NOT TRUE
        OR (quick.keys <> padded.keys AND %(comparison)s <> 'exact')
        OR (SELECT count(*) FROM tdb_truth.units_shown(raw)) > 2
"""


def spellings(draw, count):
    text = Path(__file__).with_name("pairs.txt").read_text(encoding="utf-8")
    real = [side for pair in re.findall(r"^(.+) [=!]= (.+)$", text, re.MULTILINE) for side in pair]

    def edited():
        pieces = re.findall(r"\d+|[A-Za-z]+|.", draw.choice(real))
        for _ in range(draw.randint(1, 3)):
            place = draw.randrange(len(pieces) + 1)
            pieces[place : place + draw.randrange(2)] = draw.choices(PIECES, k=draw.randrange(3))
        return pieces

    made = (edited() if n % 2 else draw.choices(PIECES, k=draw.randint(1, 7)) for n in range(count))
    return sorted({"".join(pieces).strip() for pieces in made} - {""})


def failures(conn, spellings, comparison, unit):
    """Each spelling that breaks a promise or raises an error, with its rules."""
    given = {"spellings": spellings, "comparison": comparison, "unit": unit}
    try:
        return [(raw, comparison, unit) for (raw,) in conn.execute(BROKEN, given)]
    except psycopg.DataError as error:
        if len(spellings) == 1:
            return [(*spellings, comparison, unit, error.diag.message_primary)]
    halves = spellings[: len(spellings) // 2], spellings[len(spellings) // 2 :]
    return [failure for half in halves for failure in failures(conn, half, comparison, unit)]


if __name__ == "__main__":
    end, draw, tried = time.monotonic() + int(sys.argv[1]), random.Random(str(sys.argv[2:])), 0
    with connect() as conn:
        while time.monotonic() < end:
            tried += len(batch := spellings(draw, 2_000))
            for failure in failures(conn, batch, *draw.choice(RULES)):
                print(failure, flush=True)
    print(f"Tried {tried:,} spellings.")
