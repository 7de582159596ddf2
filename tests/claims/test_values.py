"""What a spelling means."""

import random
from datetime import UTC, datetime
from decimal import Decimal

import pint
import pytest
from claims import fuzzing
from psycopg.rows import namedtuple_row

from tdb.db import connect


@pytest.fixture(scope="module")
def readings(databases, template):
    """tdb_truth.readings, in a session whose settings would mislead PostgreSQL's own input."""
    with databases.new(like=template) as url, connect(url) as conn:
        conn.execute("SET DateStyle = 'German'; SET TimeZone = 'Asia/Kathmandu'")
        conn.execute("SET IntervalStyle = 'sql_standard'")
        cursor = conn.cursor(row_factory=namedtuple_row, binary=True)

        def read(raw, comparison="mixed", written_as="text", unit=None, last_year=2068):
            given = (raw, written_as, comparison, unit, last_year)
            found, in_full = (
                list(cursor.execute(f"SELECT * FROM tdb_truth.{name}(%s, %s, %s, %s, %s)", given))
                for name in ("readings", "full_readings")
            )
            assert found == in_full
            return found

        yield read


def keys(readings):
    return [reading.key for reading in readings]


@pytest.mark.parametrize(
    ("comparison", "key", "spellings"),
    [
        ("text", "new york", ["New York", " NEW  york ", "New\xa0York", "Ｎｅｗ York\u200b"]),
        ("text", "café", ["Café", "CAFE\u0301"]),
        ("text", "strasse", ["Straße", "STRASSE"]),
        ("text", "οδυσσεύσ łódź", ["Οδυσσεύς Łódź", "ΟΔΥΣΣΕΎΣ ŁÓDŹ"]),
        ("text", "étage 10² ½", ["Étage  10²\u2003½"]),
        ("text", "o'hare", ["O’Hare", "O'Hare"]),
        ("text", "1.0", ["1.0"]),
        ("text", "10-20 saint-denis", ["10–20 Saint‐Denis", "10-20 Saint‑Denis"]),
        ("mixed", "2026-03", ["März 2026", "Mar. 2026", "mar-2026", "03/2026", "2026-03"]),
        ("exact", " Paris", [" Paris"]),
        ("mixed", "1200", ["1200", "1,200.0", "1.200,00", "1 200", "1'200", "+1200", "1.2e3"]),
        ("mixed", "1234567", ["1,234,567", "1.234.567", "12,34,567", "１２３４５６７"]),
        ("mixed", "-0.5", ["-0.5", "-.50", "−0,5", "(0.5)", "0.5-", "-5E-1"]),
        ("mixed", "1200", ["$1,200.00", "US$ 1200", "1.200,00 €", "EUR 1 200", "1200usd"]),
        ("mixed", "-30", ["-$30", "$-30", "($30.00)", "$ (30)", "(30 €)", "-30 £"]),
        ("mixed", "-30", ["CHF-30.00", "kr -30", "30,00- EUR"]),
        ("mixed", "0.075", ["7.5%", "7,5 %", "7.50％"]),
        ("mixed", "0", ["0", "-0", "0.0", "0,000"]),
        ("mixed", "0.125", ["0.125", "0,125"]),
        ("mixed", "12345678901234567890123456789012", ["12345678901234567890123456789012.0"]),
        ("mixed", "1E+300", ["1e300", "10e+299"]),
        (
            "mixed",
            "2011-12-25T15:27:00",
            [
                "2011-12-25 3:27 PM",
                "12/25/2011 15:27",
                "25.12.2011 15:27:00",
                "2011-12-25T15:27:00.000Z",
                "2011-12-25 15:27:00+00",
                "2011-12-25T20:57:00+05:30",
                "12/25/11 10:27 AM (-05:00)",
                "Sun., Dec.25, 2011 3:27 p.m.",
                "3:27 PM  Sun 25-Dec-2011",
                "15:27 Sat 25 Dec 2011",
                "Sunday, December 25th, 2011 at 3:27pm",
                "Sun, 25 Dec 2011 15:27:00 GMT",
            ],
        ),
        ("mixed", "2011-10-25", ["2011/10/25", "25 Oct 2011", "10-25-11", "2011-10-25 00:00:00"]),
        ("mixed", "2011-10-25T09:00:00", ["9:00 Oct 25 2011", "9am 25oct2011", "9:00 2011-10-25"]),
        ("mixed", "2011-12-25T20:27:00", ["2011-12-25 03:27PM EST", "12/25/2011 21:27 (CET)"]),
        ("mixed", "2011-12-25T15:27:00 ist", ["2011-12-25 03:27PM IST", "12/25/2011 15:27 IST"]),
        (
            "mixed",
            "2011-12-25T00:00:00.500000",
            ["2011-12-25 00:00:00.5", "25Dec11 0:00:00,50"],
        ),
        ("mixed", "2024-02-29", ["2024-02-29", "29 February 2024", "Feb 29th, 2024"]),
        ("mixed", "9999-12-31", ["9999-12-31", "12/31/9999"]),
        ("mixed", "0001-01-01", ["0001-01-01", "1 Jan 0001"]),
        (
            "mixed",
            "26:30:00",
            ["26:30:00", "26:30", "1 day, 2:30:00", "PT26H30M"],
        ),
        ("mixed", "02:30:00", ["2:30:00", "0 days 02:30:00", "P0DT2H30M0S"]),
        ("mixed", "-01:30:00", ["-01:30:00", "-1 day, 22:30:00", "-1 days +22:30:00", "-PT90M"]),
        ("mixed", "1200000", ["1.20 million", "$1.2M", "1,2 mn €", "US$ 1200k", "0.0012bn"]),
        (
            "mixed",
            "12.5",
            ["12.5*", "12,5 €†", "12.5 [1]", "12.5¹", "R$ 12,50", "12,50 zł", "١٢٫٥"],
        ),
        ("mixed", "12", ["12,- €", "CHF 12.–", "kr. 12", "A$12", "12円", "Rs. 12", "12 руб."]),
        ("mixed", "-6", ["–6", "(6.0)²", " $ (6) "]),
        ("mixed", "0", [" $ -   ", "- €"]),
        ("mixed", "1200000", ["1,2 Mio. €", "120万円", "12 lakh", "1200k€"]),
        (
            "mixed",
            "2026-03-01",
            ["1. März 2026", "01. Mrz 26", "1er mars 2026", "1 de marzo de 2026", "1 maart 2026"],
        ),
        ("mixed", "2026-03-01", ["2026年3月1日", "2026년 3월 1일", "2026. 3. 1.", "2026-03-01*"]),
        ("mixed", "2125550100", ["(212) 555-0100", "212-555-0100", "212 555 0100", "2125550100"]),
        ("text", "4915123456789", ["+49 151 23456789", "+49 (151) 234-567-89", "+4915123456789"]),
        ("text", "12-34 5678", ["12-34 5678"]),
        ("text", "1/1/2024-1/11/2024", ["1/1/2024-1/11/2024"]),
        ("mixed", "set-10-20", ["SET-10-20"]),
        ("set", '["a (b, c)", "d"]', ["a (b, c), d"]),
        ("text", "pass", ["Pass.", "**pass**", "“Pass.”", "`pass`", "[[PASS]]", "*pass*.\n"]),
        ("text", '"a" or "b"', ['"A" or "B".']),
        ("mixed", "4", ["4.", "**4**", "[[4]]"]),
        ("boolean", "true", ["Yes.", "WAHR", "Oui", "true", "TRUE", "t", "Y", "yes ", "1", "1.0"]),
        ("boolean", "false", ["false", "F", "N", "No", "0"]),
        ("boolean", "maybe", ["Maybe"]),
        (
            "set",
            '["politics", "sport"]',
            [
                "Sport, politics",
                "sport;politics;",
                "politics | sport | SPORT",
                "sport\npolitics",
                '["sport", "polit\\u0069cs", null]',
                "['sport', 'politics']",
                '{sport,"politics",NULL}',
                "[sport, politics]",
            ],
        ),
        ("set", '["a, b", "c"]', ["a, b; c", '["c", "a, b"]', '{"a, b",c}']),
        ("set", '["u0000", "ud800"]', ['["\\u0000", "\\ud800"]']),
        ("set", '["3.1", "3.10", "93"]', ["+93, 3.1, 3.10", "[93.0, 3.10, 3.1]"]),
        ("date", "2012-02-03T12:00:00", ["40942.5", "2012-02-03 12:00"]),
        ("set", "[]", ["[]", "{}", ";"]),
        ("mixed", "[2.35,48,10]", ["[2.35, 48, 10]", "[ 2.350,48.0,10 ]", "{2.35,48,10}"]),
        ("text", "[[1,2],[1,2]]", ["[[1, 2], [1.0, 2]]"]),
        ("text", "[true,false,true]", ["[true, false, true]"]),
        ("set", '["1", "2"]', ["[2, 1, 1]"]),
        ("mixed", "pos", ['["pos"]', "['POS']", "pos", '{"choices": ["pos"]}']),
        ("text", "pos", ['["pos"]', "pos"]),
        ("mixed", "1.234", ["[1.234]", "1.2340"]),
        ("mixed", None, ["[]", "[null]"]),
        ("set", '["law", "money"]', ['{"choices":["money","law"]}', "law;money"]),
        ("mixed", "0.3", ["0.3", "0.30000000000000004", "0.2999999999999999"]),
        ("mixed", "1700000000.000001", ["1700000000.000001"]),
        ("mixed", "-74.006", ["74.006 W", "74.006°S", "W 74,006°", "74° 0′ 21.6″ W"]),
        ("mixed", "2024-Q1", ["Q1 2024", "2024Q1", "q1/2024"]),
        ("mixed", '["1", "b"]', ['["b", 1]', "{1,b}", " ['B', '1']"]),
        ("mixed", "2024-03-03", ["03/03/2024"]),
        ("mixed", "15:00:00", ["15:00", "3 pm", "3:00:00 P.M."]),
        ("date", "2011-12-25", ["20111225"]),
        (
            "time",
            "14:07:00",
            [
                "12/01/2011 02:07 PM",
                "12/1/11 2:07 PM (-05:00)",
                "2:07 PMDec 01",
                "2:07pDec 1",
                "Dec 01 - 2:07pm*",
                "2:07P 12-01-11",
                "2011-12-01 Thu  14:07",
                "2011-12-01T14:07:00-05:00",
            ],
        ),
        ("time", "00:10:00", ["12:10 AM", "0:10", "12:10aDec 1"]),
        ("time", "10:30:00", ["10:30 PST", "10:30PST", "10:30 past due", "10:30 a.m."]),
        ("time", None, ["Dec 01 - Contact Airline", "12/1/11 (-05:00)", "25:61"]),
        (
            "names",
            "donald knuth",
            [
                "Knuth, Donald E.",
                "DONALD KNUTH",
                "Dr. Donald Knuth (Author)",
                "Knuth,Donald, Ph.D.",
            ],
        ),
        ("names", "ann jose oneil", ["O'Neil, José &amp; Ann", "Ann and Jose ONeil et al."]),
        ("names", "jose oneil", ["O&#39;Neil, Jos&eacute;", "Jos&#xE9;&nbsp;O&rsquo;Neil"]),
        ("names", "明 王", ["王 明"]),
        ("names", "j. r", ["J. R."]),
    ],
)
def test_spellings_share_a_key(readings, comparison, key, spellings):
    found = {raw: keys(readings(raw, comparison)) for raw in spellings}
    assert found == {raw: [key] for raw in spellings}


@pytest.mark.parametrize(
    "raw",
    [
        *[
            "007",
            "NA",
            "None",
            "NaN",
            "inf",
            "1.2.10",
            "1,23,4",
            "10²",
            "$5%",
            "$",
            "5 kg",
            "usd007",
            "-",
            ".",
            "1_000",
            ",-",
            "-,–",
            "USD -",
            "147*",
        ],
        *[
            "(1999)",
            "2020-",
            "2-",
            "10E4",
            "60 W",
            "0.125 W",
            "2.000 W",
            "91.2345 N",
            "1/2",
            "1 3/2",
        ],
        *["Dec 25", "May", "13/13/2011", "2011-02-30", "0000-01-01", "3:27 late", "9" * 70],
        *[
            "3M",
            "5k",
            "3 out of 10",
            "1 jui 2026",
            "1990–",
            "RS 232",
            "KR-100",
            "1234-5",
            "2019-20",
            "c. 2001",
            "Windows 2000",
            "100-AED",
            "A*",
            "2023-02-29",
            "9999-12-31 23:00 -05:00",
            "[citation needed]",
            '{"a": 1, "b": 2}',
        ],
    ],
)
def test_what_is_no_number_or_date_stays_text(readings, raw):
    [(kind, _, *rest)] = readings(raw)
    assert (kind, *rest) == ("text", None, raw, None, None, None)


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        ("1,200", [("1200", "point"), ("1.2", "comma")]),
        ("1.200", [("1.2", "point"), ("1200", "comma")]),
        ("12,5", [("12.5", "comma")]),
        ("01/02/2024", [("2024-01-02", "mdy"), ("2024-02-01", "dmy")]),
        ("13/02/2024", [("2024-02-13", "dmy")]),
    ],
)
def test_a_reading_names_the_format_that_it_needs(readings, raw, expected):
    assert [(reading.key, reading.format) for reading in readings(raw, "mixed")] == expected


@pytest.mark.parametrize(("last_year", "year"), [(2068, 2055), (2055, 2055), (2054, 1955)])
def test_a_short_year_is_in_the_century_that_the_rule_ends(readings, last_year, year):
    for raw in ("12/25/55", "25 Dec 55", "25.12.55"):
        assert keys(readings(raw, last_year=last_year)) == [f"{year}-12-25"]


def test_a_spelling_shows_the_units_that_it_may_be_in(conn):
    sure = {"5 kg": "kg", "1.5k": "1", "5 pcs": "pcs", "5 IU/L": "IU/L"}
    possible = {"12C": "°C", "350K": "1 K", "(30)": "1", "74 W": "W °", "12 Monkeys": "Monkeys"}
    possible |= dict.fromkeys(["3 pm", "30", "x", "1-2-"])
    query = """
        SELECT string_agg(symbol, ' ' ORDER BY symbol COLLATE "C"), bool_or(is_sure) IS TRUE
        FROM tdb_truth.units_shown(%s)
    """
    for raw, symbols in (sure | possible).items():
        assert conn.execute(query, [raw]).fetchone() == (symbols, raw in sure), raw


def test_a_name_may_hold_what_only_looks_like_an_entity(readings):
    assert readings("&#" + "9" * 9000 + ";", "names")[0].kind == "names"


def test_a_typed_value_is_never_guessed_at(readings):
    assert readings("1.234", written_as="number") == [
        ("number", "1.234", None, "1.234", Decimal("1.234"), None, None)
    ]
    assert keys(readings("-1E-7", written_as="number")) == ["-0.0000001"]
    assert keys(readings("1e+21", written_as="number")) == keys(readings("1" + "0" * 21))
    assert readings("true", written_as="boolean")[0].kind == "boolean"
    [members] = readings('["b; c", "A", "a", 2]', written_as="array")
    assert (members.key, members.value) == ('["2", "a", "b; c"]', '["2", "A", "b; c"]')


def test_a_reading_has_its_number_time_and_currency(readings):
    [money] = readings("(€ 1.200,50)")
    assert (money.value_number, money.currency) == (Decimal("-1200.5"), "EUR")
    for raw in ("2011-12-25T15:27:00Z", "2011-12-25 15:27", "25 Dec 2011 10:27 -05:00"):
        assert readings(raw)[0].value_time == datetime(2011, 12, 25, 15, 27, tzinfo=UTC)
    for raw in ("15:27", "2011-12-25 15:27 IST"):
        assert readings(raw)[0].value_time is None


@pytest.mark.parametrize(
    ("unit", "key", "spellings"),
    [
        ("ft", "1200", ["1200 ft", "1200ft", "1200 FEET", "365.76 m", "0,36576 km", "1200"]),
        ("m", "365.76", ["1200 ft.", "400 yards", "365.76 metres", "36576cm"]),
        ("ft", "3.28083989501", ["1 m", "100 cm"]),
        ("°C", "-40", ["-40 °F", "−40℃", "-40 C", "233.15 K"]),
        ("°F", "0", ["0 degrees Fahrenheit", "0ºF"]),
        ("km2", "2.589988110336", ["1 sq mi", "2.589988110336 km²", "258.9988110336 ha"]),
        ("W", "5000000", ["5 MW", "5000000000 mW", "5000 KW"]),
        ("cm", "180.34", ["5 ft 11 in", "5'11\"", "5′ 11″", "5ft11in", "1 m 80.34 cm"]),
        ("cm", "187.96", ["6'2", "6' 2''", "74''"]),
        ("Wh", "50", ["50000 mWh", "0.00005 MWh", "0.05 KWH"]),
        ("Pa", "5000000", ["5 MPa", "5 Mpa", "5000000000 mPa"]),
        ("m", "1852", ["1 NM", "1 nmi", "1852000000000 nm"]),
        ("min", "90", ["1 h 30 min", "1hr, 30 mins", "1.5 hours"]),
        ("mm", "304.8", ['12"', "1′", "304.8 mm*", "12-inch", "30.48-cm"]),
        ("°C", "12-c", ["12-C"]),
        ("mm", "28.575", ['1 1/8"', "1-1/8 in", "1⅛in"]),
        ("mg/L", "1.5", ["1500 µg/L", "1500 ug/l", "0,15 mg/dL"]),
        ("GB", "4/64gb", ["4/64GB"]),
        ("in", "32/32in", ["32/32 in"]),
        ("1", "-30", ["(30)", "30-", "-30", "($30)"]),
        ("1", "350000", ["350K", "0.35M", "350,000.0"]),
        ("°", "-74", ["74 W", "74.0 S", "W74", "-74°", "74°0'W"]),
        ("°", "-74.006", ["-74.006", "74.006 W"]),
        ("W", "74.0061", ["74.0061 W", "74006.1 mW"]),
        ("lb", "1.5", ["1½ lb", "1 ½lb", "1 1/2 lbs.", "1 lb 8 oz", "24 oz"]),
        ("s", "7269", ["2:01:09", "2h 1m 9s", "121m 9s", "2 hours, 69 seconds"]),
        ("B", "1234567890123", ["1234567890123 bytes", "1.234567890123 TB"]),
        ("IU/L", "1200", ["1200 IU/L", "1,200.0 iu/l", "1200"]),
        ("IU/L", "5 mU/L", ["5 mU/L", "5.0 mU/L"]),
        ("m", "8'007'6\"", ["8'007'6\""]),
        ("N", "5000", ["5 kN"]),
        ("ft", "5 kg", ["5 kg", "5000 g"]),
        ("ft", "5g", ["5g"]),
        ("m", "3m M", ["3M"]),
        ("m", "12a", ["12A"]),
    ],
)
def test_measures_are_read_in_the_unit_of_their_attribute(readings, unit, key, spellings):
    found = {raw: keys(readings(raw, "number", unit=unit)) for raw in spellings}
    assert found == {raw: [key] for raw in spellings}


def test_any_text_has_a_reading(conn):
    draw = random.Random(1)
    for rules in fuzzing.RULES:
        assert fuzzing.failures(conn, fuzzing.spellings(draw, 500), *rules) == []


def test_the_units_have_the_sizes_that_pint_gives_them(conn):
    registry = pint.UnitRegistry()
    registry.define("Nm = N * m")

    def unit(symbol):
        symbol = symbol.replace("acre", "international_acre")
        return registry.Unit(symbol.replace("2", "**2").replace("3", "**3"))

    registry.define("international_acre = 43560 * ft ** 2")
    for symbol, base, factor, zero, _ in conn.execute("TABLE tdb_truth.units"):
        expected = [registry.Quantity(n, unit(symbol)).m_as(unit(base)) for n in (0, 1)]
        assert [float(zero), float(zero + factor)] == pytest.approx(expected, 1e-12, 0), symbol
