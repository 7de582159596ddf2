"""The plain text, its sentences, and the context that each place gives a citation."""

import pytest
from wikitext.reading import REF, URL, cited, places

from tdb.loaders.wikitext import extract, split_sentences


@pytest.mark.parametrize(
    ("wikitext", "text"),
    [
        ("[[Tin]]s and [[lead (metal)|lead]]", "Tins and lead"),
        ("[[:Category:Metals]] [[wikt:ore|ore]]", "Category:Metals ore"),
        ("Tin[[Category:Metals|T]][[Categoria:Metalli]][[de:Zinn]]", "Tin"),
        ("[[File:a.jpg|thumb|A [[b|c]] [http://d.org e]]]Tin[[Immagine:b.png|x]]", "Tin"),
        ("[[#note|[a]]] Tin", "[a] Tin"),
        ("[http://example.org ''Tin''] [http://example.org]", "Tin"),
        ("'''''Tin''''' l''''or'''", "Tin l'or"),
        ("''Gazette''{{'s}} and ''Post'''s", "Gazette's and Post's"),
        ("a&nbsp;b &amp;lt; c&#10;d &copy=1", "a b &lt; c d &copy=1"),
        ("H<sub>2</sub>O<br/>1 < 2 > 0", "H2O 1 < 2 > 0"),
        ("<nowiki>[[a]] {{b}} ''c''</nowiki>", "[[a]] {{b}} ''c''"),
        ("<math>x < 1</math> or <math>\\frac{a}{b}</math><pre>code</pre>", "x < 1 or […]"),
        ("Then\n:<math>\\frac{a}{b}</math>\nholds.", "Then\nholds."),
        ("One\nline\n\nTwo__NOTOC__", "One line\nTwo"),
        ("Ann ({{IPAc-en|æ|n}}; born 1950) sang {{unknown|x}}.", "Ann (born 1950) sang […]."),
        ("Ann ({{IPAc-en|æ|n}}) called f().", "Ann called f()."),
        ("Tin<!-- never closed\n\nLead", "Tin"),
        ("{{unclosed|a {{nowrap|b}}", "unclosed|a b"),
        ("{{{name|Tin}}}", "Tin"),
        ("{{formatnum:1234}} {{US$|5}} {{frac|1|1|2}} {{frac|4}}", "1,234 US$5 1 1/2 1/4"),
        ("3{{frac|1|2}} ({{frac|1|4}})", "3 1/2 (1/4)"),
        ("10<sup>9</sup> m<sup>2</sup>, 2{{sup|−3}}, 4<sup>th</sup>", "10^9 m2, 2^−3, 4th"),
        ("{{death year and age|1548|1468}}", "1548"),
        ("{{val|1.2|0.1|e=3|u=m}}", "1.2±0.1×10^3 m"),
        ("{{lang|fr|[[Oui|oui]]}} {{lang-de|ja}} {{transl|ar|ALA|la}}", "oui ja la"),
        ("{{Template:No_wrap|1=a = b}}", "a = b"),
        ("{{nowrap|{{circa|{{formatnum:1900}}}} or [[a|b]]}}", "c. 1,900 or b"),
        ("{{birth date and age|1950|03|07}}", "March 7, 1950"),
        ("{{death date|df=yes|1999|12|1}}", "1 December 1999"),
        ("{{As of|2020|5|lc=y}}", "as of May 2020"),
        ("{{USS|Maine|ACR-1|6}}{{snd}}a ship", "USS Maine – a ship"),
        ("{{PAGENAME}} said:{{quote|text=Go.|author=Ann}}", "Title said:\nGo."),
        ("{{marriage|Bo Ek|1999|2005|end=div}}", "Bo Ek (married 1999, divorced 2005)"),
        ("{{marriage|Bo Ek|1999|2005|reason=her death}}", "Bo Ek (married 1999, died 2005)"),
        (
            "{{marriage|Bo|1999|2005}}, {{marriage|Al|2009}}",
            "Bo (married 1999–2005), Al (married 2009)",
        ),
        ('<span style="display:none">Lee, Ann</span>[[Ann Lee]]', "Ann Lee"),
        (
            "{{fb|URU}}, {{flag|Peru}}, {{GER}}, {{DEU}}, {{GDR}}",
            "Uruguay, Peru, Germany, Germany, East Germany",
        ),
        ("Tin {{and}} lead", "Tin […] lead"),
        ("In {{F1|2005}}, {{w|wind turbine|wind turbines}}", "In 2005, wind turbines"),
        ("{{vgratings|ESRB=E|PEGI=7|CERO=}}", "ESRB: E; PEGI: 7"),
        ("2-{a}-ol", "2-{a}-ol"),
        ("{{#if:|a|b}} {{#ifeq:x|x|c|d}}", "b c"),
    ],
)
def test_plain_text(wikitext, text):
    assert extract("Title", wikitext).text == text


@pytest.mark.parametrize(
    ("wikitext", "sentence"),
    [
        (f"It rained. It froze {REF}. It thawed.", "It froze."),
        (f"It rained. {REF} It froze.", "It rained."),
        (f"It rained.{REF}It froze.", "It rained."),
        (f"{REF}It rained. It froze.", "It rained."),
        (f"It rained. It froze.\n\n{REF}", "It froze."),
        (REF, "Title"),
        (f"She left the U.S.{REF} Spain was warmer.", "She left the U.S."),
        (f"She saw [[Yo! MTV Raps]] on air.{REF}", "She saw Yo! MTV Raps on air."),
        (f"She read ''Go. Stop Now'' twice.{REF}", "She read Go. Stop Now twice."),
        (f"Panic! at the Disco met N.W.A in 2016.{REF}", "Panic! at the Disco met N.W.A in 2016."),
        (f"It rained. He met then-Sen. Ray.{REF}", "He met then-Sen. Ray."),
        (f"Lt. Gen. Grant wrote Vol. 2 of it.{REF}", "Lt. Gen. Grant wrote Vol. 2 of it."),
        (f"It is {{{{cvt|5|km|mi|note={REF}}}}} long.", "It is 5 km (3.1 mi) long."),
        (f"It is {{{{abbr|UN|United Nations{REF}}}}} law.", "It is UN law."),
        (f"{{{{cn|It is very old indeed.{REF}}}}}", "It is very old indeed."),
        (f"It is old.{{{{cn|May 2010{REF}}}}}", "It is old."),
        (f"{{{{quote|It swung.|Ann{REF}}}}}", "It swung."),
    ],
)
def test_a_citation_finds_its_sentence(wikitext, sentence):
    assert cited(wikitext) == [(sentence, [URL])]


def test_offsets_count_code_points_of_the_plain_text():
    article = extract("Title", f"== 𝔸 ==\n'''Zürich'''{REF} grew.{REF}")
    assert article.text == "𝔸\nZürich grew."
    assert [citation.offset for citation in article.citations] == [8, 14]


def test_sections_and_citation_needed():
    article = extract(
        "Title", "Tin melts. It is soft.{{cn|date=May}}\n=== ''Uses'' ===\nCans.{{fact}}"
    )
    assert [(each.section, each.place, each.citation_needed) for each in article.sentences] == [
        (None, "prose", False),
        (None, "prose", True),
        ("Uses", "heading", False),
        ("Uses", "prose", True),
    ]


def test_sentences_that_cite_nothing_are_kept():
    article = extract("Title", f"Tin is old.\n==Uses==\nIt is soft. It melts.\n\nIt shines.{REF}")
    sentences = [article.text[each.start : each.end] for each in article.sentences]
    assert sentences == ["Tin is old.", "Uses", "It is soft.", "It melts.", "It shines."]


def test_table_rows_carry_their_headers_and_spanning_cells():
    table = f"""{{| class="wikitable"
|+ Singles
! rowspan=2 | Year !! rowspan=2 | Song !! colspan=2 | Peak
|-
! US{REF} !! UK
|-
| rowspan="2" | 1999 || [[Tide (song)|Tide]] || 4 || 9
|-
! scope="row" | Wave
| style="color:red" | —
| 12{REF}
|}}"""
    assert places(table) == [
        ("table", "Singles: Peak US"),
        ("table", "Singles; Year: 1999; Song: Wave; Peak UK: 12"),
    ]


def test_nested_unclosed_and_layout_tables():
    wikitext = f"{{|\n|a\n{{|\n|b{REF}\n|}}\n|\n* An item.{REF}\n==Next==\nProse.{REF}"
    assert places(wikitext) == [("table", "b"), ("list", "An item."), ("prose", "Prose.")]


def test_a_template_can_close_a_table():
    wikitext = f"{{|\n!a!!b\n|-\n|1||2\n{{{{Election box end}}}}\nProse.{REF}"
    assert places(wikitext) == [("prose", "Prose.")]


def test_infobox_fields_and_row_templates():
    wikitext = f"""{{{{Infobox town
| name = Ames
| caption = The mill{REF}
| founded_by = {{{{hlist|Ann|[[Bo Li|Bo]]}}}}{REF}
| population_total = 900
| population_footnotes = {REF}
}}}}Ames is a town.
{{{{Result row|candidate=Ann|votes=12{REF}}}}}"""
    assert places(wikitext) == [
        ("caption", "The mill"),
        ("table", "Candidate: Ann; Votes: 12"),
        ("infobox", "Founded by: Ann; Bo"),
        ("infobox", "Population total: 900"),
    ]


def test_captions_stay_out_of_the_sentence_around_them():
    wikitext = (
        f"Tin [[File:a.jpg|thumb|A [[can]]{REF}|alt=b]] melts.{REF}\n"
        f"<gallery>\nb.jpg|A [[cup|mug]]{REF}\n</gallery>"
    )
    assert places(wikitext) == [("prose", "Tin melts."), ("caption", "A can"), ("caption", "A mug")]


def test_a_short_list_item_gets_its_heading():
    assert places(f"==Users{REF}==\n* Mali{REF}\n# It is used in Peru.{REF}") == [
        ("heading", "Users"),
        ("list", "Users: Mali"),
        ("list", "It is used in Peru."),
    ]


@pytest.mark.parametrize(
    ("language", "wikitext", "text"),
    [
        ("fr", "Né le {{date de naissance-|7|mars|1961}}.", "Né le 7 mars 1961."),
        ("fr", "En {{USA}}, {{FRA-d}} {{Pays-Bas}}.", "En États-Unis, Pays-Bas."),
        ("ru", "Из {{URS}} в {{FRA}}.", "Из СССР в Франция."),
        ("ru", "{{convert|12|km|mi}}", "12 км (7,5 миль)"),
        ("zh", "一台-{zh-hant:印表機; zh-hans:打印机;}-。", "一台打印机。"),
        ("zh", "-{H|zh-cn:甲;zh-tw:乙}--{zh-tw:{{lang|zh|丙}}}-和-{丁}-", "丙和丁"),
    ],
)
def test_plain_text_in_other_languages(language, wikitext, text):
    assert extract("Title", wikitext, language).text == text


def test_other_languages():
    wikitext = "Lo dice il dott. Rossi.<ref>{{cita web|titolo=A|url=http://example.org/a}}</ref>"
    assert cited(wikitext, "it") == [("Lo dice il dott. Rossi.", [URL])]
    assert cited(f"锡很软。它会熔化。{REF}", "zh") == [("它会熔化。", [URL])]


def test_split_sentences():
    text = " Dr. Ames left.  She came back \n\nNo stop\n \n"
    assert [text[start:end] for start, end in split_sentences(text)] == [
        "Dr. Ames left.",
        "She came back",
        "No stop",
    ]


@pytest.mark.parametrize(
    "quotation",
    [
        "{{blockquote|Never again.}}" + REF,
        "{{quote|text=Never again.|source=Ray" + REF + "}}",
        "<blockquote>Never again.</blockquote>" + REF,
    ],
)
def test_a_footnote_after_a_quotation_belongs_to_it(quotation):
    assert cited(f"He said:\n{quotation}\nThen he left.") == [("Never again.", [URL])]
