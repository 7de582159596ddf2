"""Claims as people write them, in any script."""

import pytest

import tdb


def cited(sentence, name):
    return f"{sentence}<ref>http://a.org/{name}</ref>\n\n"


def first(claim, **options):
    return [row["url"].rpartition("/")[2] for row in tdb.find(claim, k=1, **options).dicts()]


PEOPLE = {
    "Orla Venn": "'''Orla Venn''', known as '''the Iron Heron''', is a boxer.\n\n"
    + cited("She won the harbour title in 1988.", "title")
    + cited("She became a governor in 2004.", "governor"),
    "Piet Allan Korsgaard": cited("He won the harbour title in 1991.", "piet"),
    "Tom Quill": "Tom Quill was a painter, and President of the club after Anne Marsh.\n\n"
    + cited("He sold 4,200 kites in a year.", "kites"),
    "Sucrazine": cited("It is sweeter than sugar, and green.", "sweet") + "It is not greek.",
    "Lund (film)": "Lund is a film about a lighthouse.",
}


@pytest.fixture
def people(load):
    load(PEOPLE, redirects={"Kite King": "Tom Quill"})


def test_a_post_is_tidied(conn):
    for written, claim in {
        "RT @a: is it true that #OrlaVenn boxed?? 😱 https://t.co/x": "Orla Venn boxed??",
        "@desk the US bought Alaska #history #TIL": "the US bought Alaska",
        "@OrlaVenn was born in 1960": "Orla Venn was born in 1960",
        "won the title #OrlaVenn": "won the title Orla Venn",
        "@nasa did land on the Moon": "nasa did land on the Moon",
        "C# is #1": "C# is #1",
        "Til Berg wrote to me@example.org": "Til Berg wrote to me@example.org",
        "😱": "😱",
        "OMG is a standards consortium": "OMG is a standards consortium",
        "LOL Surprise is a toy": "LOL Surprise is a toy",
        "ok computer is an album": "ok computer is an album",
    }.items():
        assert conn.execute("SELECT tdb_wiki.tidied(%s)", [written]).fetchone() == (claim,)


def test_posts_questions_and_nicknames_find_their_source(people, cli):
    for claim, source in {
        "TIL #OrlaVenn was a governor lol 🤯 https://t.co/abc #politics": "governor",
        "The Iron Heron won the harbour title": "title",
        "The Kite King sold 4200 of them": "kites",
        "sucrazene is sweeter then sugar": "sweet",
    }.items():
        assert first(claim) == [source], claim
    assert first("did korsgaard really win the harbour title?", include_weak=True) == ["piet"]
    assert "may also mean: Tom Quill" in cli("find", "The Kite King").stderr
    assert "Searching for: Orla Venn was governor" in cli("find", "Orla Venn was govenor").stderr


def test_an_alias_does_not_displace_the_claim_s_own_results(load):
    pages = {
        **PEOPLE,
        "Ada Rook": cited("She was a senator for Marland.", "senator"),
        "Long Grain Field": cited("The long field has grain silos.", "silos"),
    }
    load(pages, redirects={"Marland": "Long Grain Field"})
    found = tdb.find("Ada Rook was a senator for Marland").dicts()
    assert [row["article"] for row in found] == ["Ada Rook", "Long Grain Field"]
    assert first("A senator for Marland") == ["senator"]
    assert first("Marland has silos") == ["silos"]


def test_misspellings_are_mended_by_the_corpus(people, conn):
    for written, claim in {
        "Orla Venn was govenor": "Orla Venn was governor",
        "Orla Vemn boxed": "Orla Venn boxed",
        "Piet Allen Korsgard won": "Piet Allan Korsgaard won",
        "Sucrazeen is sweet": "Sucrazine is sweet",
        "Whales have a govenor": "Whales have a govenor",  # Nothing else of it fits a document.
        "Sucrazine is greek": "Sucrazine is greek",  # The uncited text has the word.
        "Orla Penn boxed": "Orla Penn boxed",
    }.items():
        assert conn.execute("SELECT tdb_wiki.corrected(1, %s)", [written]).fetchone() == (claim,)


def test_the_articles_that_a_claim_names(people, conn):
    likeliest = """
        SELECT a.title, likely.name FROM tdb_wiki.likely_articles(1, %s, 1) AS likely
        JOIN tdb_wiki.articles AS a USING (article_id)
    """
    for claim, expected in {
        "Lund is about a lighthouse": ("Lund (film)", "Lund (film)"),  # It cites nothing.
        "The Iron Heron won the harbour title": ("Orla Venn", "the Iron Heron"),
        "President Quill sold kites": ("Tom Quill", "Tom Quill"),
        "Painter Quill sold kites": ("Tom Quill", "Tom Quill"),
        "Dr Quill sold kites": ("Tom Quill", "Tom Quill"),
        "Quill Club sold kites": ("Tom Quill", None),
        "Kites need a quill, says Ann": ("Tom Quill", None),
        "Anne Quill sold kites": ("Tom Quill", None),
        "Tom Quill Street has kites": ("Tom Quill", None),
        "Inventor Tom Quill sold kites": ("Tom Quill", "Tom Quill"),
        "Tom Quill Sold Kites": ("Tom Quill", "Tom Quill"),
        "Tom Arthur Quill sold kites": ("Tom Quill", "Tom Quill"),
        "did quill sell kites": ("Tom Quill", "Tom Quill"),
        "Kites need a long quill": ("Tom Quill", None),
    }.items():
        assert conn.execute(likeliest, [claim]).fetchone() == expected


def test_signs_tell_names_apart(load):
    names = {"C++": "plus", "C#": "sharp", "C": "plain"}
    load({f"T{n}": cited(f"The {name} language was designed.", n) for name, n in names.items()})
    for name, source in names.items():
        assert first(f"The {name} language was designed") == [source]


@pytest.mark.parametrize(
    ("language", "sentence", "claims"),
    [
        ("ru", "Основан росси\u0301йским императором.", ["российский", "император"]),
        ("fr", "L'université est menacée.", ["menacé", "menacee", "universite", "Universités"]),
        ("pl", "Zamek stoi w Łodzi.", ["lodzi"]),
        ("ja", "庭には白い石が三つあり、ガラスもある。", ["白い石", "石", "ｶﾞﾗｽ"]),
        ("zh", "这座桥建于1957年，横跨长江。", ["横跨长江", "1957年"]),
        ("zh", "這座橋橫跨長江。", ["这座桥", "长江"]),
        ("zh", "这座桥横跨长江。", ["這座橋", "長江"]),
        ("th", "สะพานนี้สร้างข้ามแม่น้ำ", ["ข้ามแม่น้ำ"]),
        ("ko", "서울은 한국의 수도이다.", ["서울"]),
    ],
)
def test_other_languages_are_found_from_sql(load, conn, language, sentence, claims):
    load({"A1": cited(sentence, "wanted"), "B2": cited("Xyz 黒い猫.", "other")}, language=language)
    for claim in claims:
        found = conn.execute("SELECT url FROM tdb.find_sources(%s, k => 1)", [claim]).fetchall()
        assert found == [("http://a.org/wanted",)], claim
