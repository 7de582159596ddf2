"""Which comparison and unit an attribute gets."""

from feeds import groups

import tdb

# An attribute's objects, each with its sources' values between bars. Then the comparison, the unit,
# and the sources that agree on the first object.
CASES = [
    (["true|Y|1|yes|no", "0|F"], "boolean", None, "abcd|e"),
    (["yes|Y|maybe", "no"], "boolean", None, "ab|c"),
    (["F|M|f"], "text", None, "ac|b"),
    (["N|NO|S", "E|W"], "text", None, "a|b|c"),
    (["2012-02-03|40942|3 Feb 2012", "41000"], "date", None, "abc"),
    (["2012-02-03|2012-02-03", "40942|40942"], "mixed", None, "ab"),
    (["0|1|1.0"], "number", None, "a|bc"),
    (["1200 ft|1200ft|365.76 m|400 ft"], "number", "ft", "abc|d"),
    (["1200 ft|1200ft|365.76 m|365.76", "10 ft|3.05"], "number", "m", "abcd"),
    (["1200 ft|365.76m|1200 ft", "5 kg|5000 g"], "number", "ft", "abc"),
    (["12A|12a|12B", "5G|3M|4K"], "text", None, "ab|c"),
    (["12C|12F|12 C", "3m|5g"], "text", None, "ac|b"),
    (["5 Main St|5 main st", "2 in 1|3 kg", "1st"], "text", None, "ab"),
    (["1.2M|1,200,000|1200K|1.2m", "350K|2B"], "number", None, "abcd"),
    (["2M|2000000|2,040,000", "7B"], "number", None, "ab|c"),
    (["12.5k|12500|12.5 K"], "number", None, "abc"),
    (["12.5K|12.5", "300K"], "mixed", None, "a|b"),
    (["273.15 K|273.15", "300K"], "number", "K", "ab"),
    (["350m|350|0.35 km", "1200|1.2km|4000 m"], "number", "m", "abc"),
    (["12B|12000000000", "14"], "number", None, "ab"),
    (["12B|12", "12000000000|14|16"], "number", None, "a|b"),
    (["74.006 W|-74.006|74.006|74.01 W"], "number", "°", "ab|c|d"),
    (["74.006 W|-74.006|-74.01"], "number", "°", "ab|c"),
    (["12.345 W|12345 mW|-12.345", "60 W|0.06 kW"], "number", "W", "ab|c"),
    (["7.5 W|7.50 W|7.5", "60 W"], "number", "W", "abc"),
    (["74.01 W|74.010 W", "2.35 E"], "number", "°", "ab"),
    (["(300)|-300", "1,200|1,200"], "number", None, "ab"),
    (["350m|350000000", "12,500|14|15"], "number", None, "a|b"),
    (["10 max|10", "11|12"], "number", None, "a|b"),
    (["3 apples|3 pears", "5 plums"], "text", None, "a|b"),
    (["1500 persons|1500.0 persons"], "number", "persons", "ab"),
    (["2:01:09|2h 1m 9s"], "mixed", "s", "ab"),
    (["21°|21|21 °C|69.8°F"], "number", "°C", "abcd"),
    (["5 kg|5000 g", "2020-01-01|2020-01-02"], "mixed", "g", "ab"),
    (["1.10|1.1|1.10", "3.2.1|3.2"], "text", None, "ac|b"),
    (["Jan 2020|2020-01|January 2020|01/2020|2020-01-01"], "date", None, "abcd|e"),
    (['["a", "b"]|{b,a}|b, a|a'], "set", None, "abc|d"),
]


def test_the_values_decide(db):
    claims = [
        (source, f"o{number}", f"case{case}", value)
        for case, (objects, *_) in enumerate(CASES)
        for number, values in enumerate(objects)
        for source, value in zip("abcdef", values.split("|"), strict=False)
    ]
    tdb.load_claims(claims, dataset="d")
    agreeing = groups()
    found = tdb.query("SELECT attribute, comparison, unit FROM tdb.attributes")
    assert {name: [*chosen, agreeing[f"o0.{name}"]] for name, *chosen in found} == {
        f"case{case}": expected for case, (_, *expected) in enumerate(CASES)
    }
