"""Every field of an infobox and every row of a table is read, cited or not."""

from wikitext.reading import REF, URL, cited

from tdb.loaders.wikitext import extract

TOWN = f"""{{{{Infobox settlement
| name = Ames<sup>a</sup>
| image_skyline = Ames.jpg
| imagesize = 250px
| image_caption = The mill
| subdivision_type = [[List of states|State]]
| leader_title = Mayor
| subdivision_name = [[Kansas]]
| leader_name = Ann Ray
| area_km2 = 12.5
| area_footnotes = {REF}
| population_estimate = 1,204<ref>http://example.org/b</ref>
| population_estimate_year = 2019
| area_code = 785
| twin_towns =
* Lyon
* Graz<br>(since 1990)
| budget =
}}}}
Ames is a town.
==History==
It is old."""


def lines(wikitext, place):
    article = extract("Title", wikitext)
    return [article.text[s.start : s.end] for s in article.sentences if s.place == place]


def test_an_infobox_is_a_line_for_each_thing_that_it_says():
    assert lines(TOWN, "infobox") == [
        "Name: Ames",
        "State: Kansas",
        "Mayor: Ann Ray",
        "Area km2: 12.5",
        "Population estimate: 1,204; Population estimate year: 2019",
        "Area code: 785",
        "Twin towns: Lyon; Graz (since 1990)",
    ]


def test_a_field_has_its_own_citation_or_that_of_the_note_beside_it():
    article = extract("Title", TOWN)
    sources = {
        field.name: article.sources[min(article.references[citation.reference].sources)].url
        for field in article.infobox_fields
        if field.citation is not None and (citation := article.citations[field.citation])
    }
    assert sources == {
        "area_km2": "http://example.org/a",
        "population_estimate": "http://example.org/b",
    }


def test_fields_of_one_number_share_a_line_and_a_box_within_a_box_is_read():
    wikitext = """{{Infobox officeholder
| office1 = Mayor | term_start1 = 1999 | office2 = Senator | term_start2 = 2005
| module = {{Infobox musician|embed=yes|instrument=Fiddle}}
}}"""
    assert sorted(lines(wikitext, "infobox")) == [
        "Instrument: Fiddle",
        "Office: Mayor; Term start: 1999",
        "Office: Senator; Term start: 2005",
    ]


def test_an_infobox_with_the_arguments_of_a_citation_is_no_source():
    assert lines("{{Infobox series|title=Tides|last=2005}}", "infobox") == [
        "Title: Tides",
        "Last: 2005",
    ]


def test_an_infobox_may_be_named_only_for_its_subject():
    form = "{{Футболист\n| имя = Иван\n| дата рождения = 1950\n}}"
    assert [field.value for field in extract("Иван", form, "ru").infobox_fields] == ["Иван", "1950"]
    assert extract("Иван", f"Текст.\n==Игры==\n{form}", "ru").infobox_fields == []


def test_every_row_of_a_table_has_its_headers():
    table = """{| class="wikitable"
! Year !! Song !! Team
|-
| rowspan=2 | 1999 || Tide<br>Wave || rowspan=2 {{party shading/Green}} | {{fb|URU}}
|-
! Foam
|-
| 2001 || — || {{no rule}}
|-
| colspan=3 | A dash is a song without a name
|}"""
    assert lines(table, "table") == [
        "Year: 1999; Song: Tide, Wave; Team: Uruguay",
        "Year: 1999; Song: Foam; Team: Uruguay",
        "Year: 2001; Team: […]",
        "A dash is a song without a name",
    ]
    assert extract("Title", table).unknown_templates == ["no rule"]


def test_tables_that_are_written_as_templates():
    wikitext = """{{Election box begin|title=Mayor, 1999}}
{{Election box winning candidate|party=Green Party (UK)|candidate=[[A|Ann]]|votes=12}}
{{Election box end}}
{{Track listing|title1=Tide|length1=3:20|title2=Wave}}
{{Episode table|background=blue|episodes={{Episode list|Title=Pilot|Viewers=2.1}}}}"""
    assert lines(wikitext, "table") == [
        "Mayor, 1999; Party: Green Party; Candidate: Ann; Votes: 12",
        "Track listing; Title: Tide; Length: 3:20",
        "Track listing; Title: Wave",
        "Title: Pilot; Viewers: 2.1",
    ]


def test_a_chart_row_keeps_the_footnote_that_it_defines():
    table = """{|\n!Chart!!Peak\n|-\n{{single chart|UK|1|refname=a|url=http://example.org/a}}\n|}"""
    assert cited(f"It sold.<ref name=a/>\n{table}") == [
        ("It sold.", [URL]),
        ("Chart: UK; Peak: 1", [URL]),
    ]
