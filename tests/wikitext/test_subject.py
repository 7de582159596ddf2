"""A page's categories, the other names of its subject, and the facts in its infobox."""

import pytest
from wikitext.reading import REF

from tdb.loaders.wikitext import extract

PAGE = f"""{{{{Infobox person
| birth_name = Annabel Ray, Jr.{REF}
| nickname = {{{{hlist|"Tin Lady"|[[Tinny (name)|Tinny]] (1970s)}}}}<br>The Smith
| birth_date = {{{{birth date|1950|3|7}}}}
| image = a.jpg
}}}}
'''Annabel''' "'''Annie'''" '''Ray''', or '''Ann Ray''', is a smith.
==Work==
She made '''Big Bell'''.
[[Category:1950_births|Ray]] [[category: smiths]] [[:Category:Bells]]"""


def test_aliases():
    assert extract("Ann Ray", PAGE).aliases == [
        'Annabel "Annie" Ray', "Annie Ray", "Annabel Ray, Jr.", "Tin Lady", "Tinny", "The Smith"
    ]  # fmt: skip


def test_categories():
    assert extract("Ann Ray", PAGE).categories == ["1950 births", "Smiths"]


def test_the_main_facts_of_an_infobox_close_the_lead():
    article = extract("Ann Ray", PAGE)
    lead = [(s.place, article.text[s.start : s.end]) for s in article.sentences if not s.section]
    assert lead == [
        ("prose", 'Annabel "Annie" Ray, or Ann Ray, is a smith.'),
        ("infobox", "Birth name: Annabel Ray, Jr."),
        ("infobox", 'Nickname: "Tin Lady"; Tinny (1970s); The Smith'),
        ("infobox", "Birth date: March 7, 1950"),
    ]


@pytest.mark.parametrize(
    ("field", "aliases"),
    [
        ("official_name = Grainfield, Kansas", []),
        ("official_name = City of Grainfield, Kansas", ["City of Grainfield, Kansas"]),
        ("other_name = Wheat City, Kansas", ["Wheat City"]),
        ("fullname = [[Chicago]], [[United States]]", []),
        ("nickname = Wheat City, [[Gove County]], The Field", ["Wheat City", "The Field"]),
    ],
)
def test_the_place_of_a_subject_is_not_its_name(field, aliases):
    assert extract("Grainfield, Kansas", f"{{{{Infobox settlement|{field}}}}}").aliases == aliases


def test_a_later_infobox_does_not_name_the_subject():
    page = "Ann sings.\n==Her band==\n{{Infobox band|alias=The Tins}}"
    assert extract("Ann Ray", page).aliases == []
