"""Each wiki's templates are read by its own rules, and one without a rule leaves a gap."""

import pytest
from wikitext.reading import cited

from tdb.db import TdbError
from tdb.loaders.wikitext import extract, parse_source, rules, rules_for, split_sentences

LANGUAGES = sorted(path.stem for path in rules.FOLDER.glob("*.toml"))


@pytest.mark.parametrize(
    ("language", "wikitext", "text"),
    [
        ("fr", "a coûté {{unité|9|millions}} de dollars le {{date|20|juin|1975}}",
         "a coûté 9 millions de dollars le 20 juin 1975"),
        ("fr", "{{unité|17000.5|km|2}} le {{date|01|05|1990|en sport}}",
         "17 000,5 km2 le 1 mai 1990"),
        ("fr", "au {{s-|XIX|e}}, au {{-s|I}}, le {{1er}}",
         "au XIXe siècle, au Ier siècle av. J.-C., le 1er"),
        ("fr", "il dit {{citation|non}} à {{heure|9|05}}", "il dit « non » à 9 h 05"),
        ("fr", "une {{refnec|petite}} ville[[Catégorie:Ville]]", "une petite ville"),
        ("fr", "aux {{s2-|XVI|e|XVII|e}}, {{Mme|Roy}} et {{Les félins}} ici",
         "aux XVIe et XVIIe siècles, Mme Roy et […] ici"),
        ("uk", "{{start date|2022|10|18}}{{coord|50|30|display=title}}", "18 жовтня 2022"),
        ("de", 'Er sagte {{"|nein}} auf {{Höhe|1200|DE}}', "Er sagte „nein“ auf 1.200 m"),
        ("ru", "{{нп5|Рот, Эрни|Эрни Рота|en|Ernie Roth}} {{д|5|04|1972}}",
         "Эрни Рота 5 апреля 1972"),
        ("uk", "{{ДН|6|1|1834}}[[Категорія:Хіміки]]", "6 січня 1834"),
        ("ja", "{{仮リンク|錫|en|Tin}}は{{要出典範囲|date=2020年5月|白い}}。", "錫は白い。"),
        ("zh", "{{link-en|锡|Tin}}很软。", "锡很软。"),
        ("es", "el {{fecha|5|5|1990}}", "el 5 de mayo de 1990"),
        ("pt", "no {{séc|XX}}", "no século XX"),
        ("it", "{{Bio|Nome=Ada|Cognome=Re|Sesso=F|LuogoNascita=Como|AnnoNascita=1950"
               "|Attività=pittrice|Nazionalità=italiana}}",
         "Ada Re (Como, 1950) è una pittrice italiana."),
        ("en", "{{formatnum:4200}} {{formatnum:-1234567.25}} {{convert|1500|m}}",
         "4,200 -1,234,567.25 1,500 metres (4,900 ft)"),
        ("de", "{{formatnum:4200.5}}", "4.200,5"),
        ("ru", "{{formatnum:4200}} и {{formatnum:42000}}", "4200 и 42 000"),
    ],
)  # fmt: skip
def test_words(language, wikitext, text):
    assert extract("Title", wikitext, language).text == text


@pytest.mark.parametrize(
    ("language", "kind", "template"),
    [
        ("fr", "book", "Ouvrage|auteur=A|titre=T|éditeur=P|année=1998"),
        ("fr", "web", "Lien web|nom1=A|titre=T|site=P|date=3 mai 1998|consulté le=5 mai 2020"),
        ("de", "web", "Internetquelle|autor=A|titel=T|hrsg=P|datum=1998-05-03|abruf=2020-05-05"),
        ("de", "book", "Literatur|Autor=A|Titel=T|Hrsg=E|Verlag=P|Datum=1998"),
        ("de", "journal", "Literatur|Autor=A|Titel=T|Sammelwerk=P|Datum=1998"),
        ("ru", "book", "книга|автор=A|заглавие=T|издание=2-е изд|издательство=P|год=1998"),
        ("ru", "journal", "статья|автор=A|заглавие=T|издание=P|год=1998"),
        ("uk", "book", "книга|автор=A|заголовок=T|видавництво=P|рік=1998"),
        ("it", "book", "Cita libro|autore=A|titolo=T|editore=P|anno=1998"),
        ("es", "news", "Cita noticia|apellidos=A|título=T|periódico=P|fecha=3 de mayo de 1998"),
        ("pt", "web", "Citar web|último=A|título=T|publicado=P|data=1998"),
        ("pl", "book", "Cytuj książkę|nazwisko=A|tytuł=T|wydawca=P|rok=1998"),
        ("nl", "web", "Citeer web|auteur=A|titel=T|uitgever=P|datum=1998"),
        ("ja", "book", "Cite book|和書|author=A|title=T|publisher=P|date=1998年5月3日"),
        ("zh", "news", "Cite news|author=A|title=T|work=P|date=1998年5月"),
        ("sv", "web", "Cite web|author=A|title=T|work=P|date=1998"),
    ],
)
def test_sources(language, kind, template):
    source = parse_source(f"{{{{{template}}}}}", language)
    found = source.kind, source.authors, source.title, source.publisher, source.year
    assert found == (kind, "A", "T", "P", 1998)


@pytest.mark.parametrize(
    ("language", "footnote", "entry"),
    [
        ("ru", "{{sfn|Иванов|1990|с=5}}", "книга|автор=Иванов И.|год=1990|ref=Иванов"),
        ("ru", "{{sfn|Иванов|1990|с=5}}", "книга|автор=Иванов И. П., Ли А.|год=1990"),
        ("ru", "{{sfn|Олово|1990|с=5}}", "книга|автор=Иванов И.|год=1990|ref=Олово"),
        ("fr", "<ref>{{harvsp|Roy|1990|p=5}}</ref>", "Ouvrage|prénom1=A|nom1=Roy|année=1990"),
        ("fr", "<ref>{{harvsp|id=R|texte=Roy|p=5}}</ref>", "Ouvrage|id=R|pages=300"),
        ("it", "<ref>{{Cita|Re 1990|p. 5}}</ref>", "Cita libro|cid=Re 1990"),
        ("pl", "{{odn|Nowak|1990|s=5}}", "Cytuj książkę|nazwisko=Nowak|rok=1990|odn=tak"),
        ("es", "{{Harvnp|Rey|1990|p=5}}", "Cita libro|apellido=Rey|año=1990"),
    ],
)
def test_short_footnotes(language, footnote, entry):
    article = extract("Title", f"Tin.{footnote}\n* {{{{{entry}|isbn=0306406152}}}}", language)
    assert [source.identifiers for source in article.sources] == [["ISBN:9780306406157"]]
    assert [reference.sources for reference in article.references] == [{0: "p. 5"}]


def test_a_short_footnote_written_by_hand():
    wikitext = "Zinn.<ref>Roth 1990, S. 5 f.</ref>\n* Eva Roth: ''Zinn.'' 1990, ISBN 0306406152."
    assert cited(wikitext, "de") == [("Zinn.", ["ISBN:9780306406157"])]


@pytest.mark.parametrize(
    ("language", "accessed"),
    [
        ("de", "abgerufen am 5. Mai 2020"),
        ("fr", "consulté le 5 mai 2020"),
        ("ru", "Проверено 5 мая 2020"),
        ("pl", "[dostęp 2020-05-05]"),
        ("ja", "2020年5月5日閲覧"),
    ],
)
def test_the_day_of_access_is_no_date(language, accessed):
    assert parse_source(f"[http://example.org/x Titel], {accessed}", language).date is None
    assert parse_source(f"[http://example.org/x Titel], 1998, {accessed}", language).year == 1998


@pytest.mark.parametrize(
    ("language", "wikitext"),
    [
        ("de", "{{Internetquelle|url=http://a.org|offline=1}}"),
        ("fr", "{{Lien brisé|url=http://a.org|titre=T}}"),
        ("it", "{{Cita web|url=http://a.org|urlmorto=sì}}"),
        ("ja", "[http://a.org T]{{リンク切れ|date=2020年5月}}"),
    ],
)
def test_dead_links(language, wikitext):
    assert parse_source(wikitext, language).link_status == "dead"


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("ja", ["彼は「白い。軽い。」と言った。", "2001年に『錫!』の本が出た。"]),
        ("de", ["Sie wurde 1237 erwähnt. ", "1244 folgte Berlin."]),
        ("ru", ["Завод им. Кирова основал А. Петров. ", "Он закрыт."]),
        ("fr", ["Il coûte […] Euros. ", "Il part."]),
    ],
)
def test_sentences(language, sentences):
    text = "".join(sentences)
    found = [text[start:end] for start, end in split_sentences(text, language)]
    assert found == [each.strip() for each in sentences]


@pytest.mark.parametrize(
    ("wikitext", "text", "reported"),
    [
        ("It cost {{price|9}} in all.", "It cost […] in all.", ["price"]),
        ("{{price|9}} was paid.", "[…] was paid.", ["price"]),
        ("It cost {{nowrap|a {{price|9}}}}.", "It cost a […].", ["price"]),
        ("It cost {{price\n|9}} {{tax}}.", "It cost […].", ["price", "tax"]),
        ("{{hatnote|a}}\n{{box\n|a=b}}'''Tin''' melts.\n{{navigation}}", "Tin melts.", []),
        ("Tin melts.{{odd tag}} It is{{odd tag|date=May 2020}} soft. {{stub}}",
         "Tin melts. It is soft.", []),
        ("Tin.<ref>{{one work|12}}</ref><ref>{{icon}} http://a.org</ref>", "Tin.", ["one work"]),
    ],
)  # fmt: skip
def test_a_template_without_a_rule(wikitext, text, reported):
    article = extract("Title", wikitext, "sv")
    assert (article.text, article.unknown_templates) == (text, reported)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_english_rules_hold_on_every_wiki(language):
    wikitext = "Tin.{{sfn|Ray|2001}}\n* {{cite book|last=Ray|year=2001|doi=10.1234/a}}"
    assert cited(wikitext, language) == [("Tin.", ["DOI:10.1234/a"])]


@pytest.fixture
def own_rules(tmp_path, monkeypatch):
    monkeypatch.setenv("TDB_WIKI_RULES", str(tmp_path))
    rules_for.cache_clear()
    yield tmp_path
    rules_for.cache_clear()


def test_a_new_wiki_needs_only_a_file(own_rules):
    (own_rules / "sv.toml").write_text(
        '[fields]\ntitle = ["titel"]\n[sources]\nbokref = "book"\n[words]\npris = "$1 kronor"'
    )
    article = extract("Tenn", "Det kostar {{Pris|9}}.<ref>{{Bokref|titel=Tenn}}</ref>", "sv")
    assert article.text == "Det kostar 9 kronor."
    assert (article.sources[0].kind, article.sources[0].title) == ("book", "Tenn")


@pytest.mark.parametrize(
    "content",
    ["[words", '[words]\n"(" = ""', '[words]\na = "${1:b}"', '[fields]\ntitle = "a"',
     '[footnotes]\nshort = ["a"]', '[word]\na = "$1"'],
)  # fmt: skip
def test_a_faulty_file_is_named(own_rules, content):
    (own_rules / "sv.toml").write_text(content)
    with pytest.raises(TdbError, match=r"sv\.toml cannot be used"):
        rules_for("sv")
