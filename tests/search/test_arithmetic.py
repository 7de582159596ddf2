"""How `check` reads figures, and what it works out from them for the judge."""

import re

import pytest

from tdb.checking import arithmetic, figures


@pytest.mark.parametrize(
    ("claim", "sentence", "difference"),
    [
        ("born in 1971", "Born on 4 May 1969, she left.", ("1971", ["4 May 1969"])),
        ("born July 1, 1947", "(1 December 1947)", ("July 1, 1947", ["1 December 1947"])),
        ("born on May 4th, 1969", "Born on 4 May 1969.", None),
        ("born on May 5", "Born on 4 May 1969.", ("May 5", ["4 May 1969"])),
        ("born in the 1960s", "Born on 4 May 1969.", None),
        ("born in the 1970's", "Born in 1969.", ("1970's", ["1969"])),
        ("born before 1980", "Born in 1969.", None),
        ("she won five prizes", "She won 7 prizes in 2 years.", ("five", ["7"])),
        ("she won seven prizes", "She won 7 prizes.", None),
        ("it cost $7 million", "It cost $7,200,000.", None),
        ("it cost $9 million", "It cost $7.2 million.", ("9 million", ["7.2 million"])),
        ("died in the 18th century", "She died in 1802.", ("18th century", ["1802"])),
        ("born after 1980", "Born in 1969.", ("1980", ["1969"])),
        ("it is 100 km long", "It runs for 62 miles.", None),
        ("it is 100 miles long", "It runs for 100 km.", ("100 miles", ["100 km"])),
        ("about 200 birds", "There are 190 birds.", None),
        ("the second largest", "It is the 3rd largest.", ("second", ["3rd"])),
        ("the 17th mayor", "The 16th Mayor.", ("17th", ["16th"])),
        ("it has 2000 birds", "It has 2,000 birds since 1990.", None),
        ("19 weeks at the top", "It led the Hot 100.", None),
    ],
)
def test_a_figure_that_differs(conn, claim, sentence, difference):
    found = arithmetic.difference(*figures.read(conn, [claim, sentence]))
    assert (found and (found.claimed.written, found.stated)) == difference


@pytest.mark.parametrize(
    ("claim", "explained"),
    [
        ("over 3,000 miles long", "It runs for 6,400 km ‹more than 3,000 miles›."),
        ("about 1,200 miles long", "It runs for 6,400 km ‹3,977 miles›."),
        ("about 4,000 miles long", "It runs for 6,400 km ‹about 4,000 miles›."),
        ("under 10 miles deep", "Depth: 33 km (20.5 mi ‹more than 10 miles›)"),
        ("180 centimetres tall", "Height: 5 ft 11 in ‹180 centimetres›"),
        ("about 180 square miles", "Area km2: 467.63 ‹about 180 square miles›"),
        ("it melts at 83 degrees Fahrenheit", "It melts at 28.5 °C ‹83 degrees Fahrenheit›."),
        ("it froze at 14 °F", "It froze at −10 °C ‹14 °F›."),
        ("sixty-seven counties", "It has 67 counties, and had 5 in 1820."),
        ("more than three million people", "Population: 3,520,031 ‹more than three million›"),
        ("died in the eighteenth century", "She died on 4 May 1802 ‹in the 19th century›."),
        ("a 19th-century novel", "It came out in 1851 ‹in the 19th-century›."),
        ("lived in the twenty first century", "She left in 2005 ‹in the twenty first century›."),
        ("formed in the 1960s", "They formed in May 1971 ‹in the 1970s›."),
        ("free before 1960", "It was freed on 1975-11-11 ‹after 1960›."),
        ("made for 14 years", "Production: 1981–1995 ‹14 years›"),
        ("It opened in 1999", "It opened on 31 February 1999, 3 years late."),
    ],
)
def test_the_judge_reads_a_figure_in_the_claims_terms(conn, claim, explained):
    """The marks ‹ and › stand for the brackets that are added."""
    sentence = re.sub(" ‹.*?›", "", explained)
    claimed, stated = figures.read(conn, [claim, sentence])
    implied = arithmetic.implied(sentence, claimed, stated, None)
    expected = explained.replace("‹", "(").replace("›", ")")
    assert arithmetic.explained(sentence, claimed, stated, implied) == expected


def test_an_age_counts_whole_years(conn):
    sentence = "He wed on 11 February 1842, won in 1860, and died on April 15, 1865."
    [born], stated = figures.read(conn, ["February 12, 1809", sentence])
    ages = [each.written for each in arithmetic.implied(sentence, [], stated, born)]
    assert ages == ["aged 32", "aged 50 or 51", "aged 56"]
