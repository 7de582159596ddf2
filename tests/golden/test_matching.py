"""Tables with no shared key, joined by the rule match."""

import csv
import itertools
import logging
import random

import pytest
from feeds import counts, write

import tdb

pytestmark = pytest.mark.usefixtures("db")

RULES = ["title,year", "title"]
TABLES = {
    "a": "id,title,year,stars\n1,Amélie,2001,4\n2,Dune,1984,2\n3,Dune,2021,5\n4,N/A,1999,1",
    "b": "id,title,year,stars\n1,DUNE,2021,4\n2,amelie!,2002,4\n3,N/A,1999,1\n4,Heat,1995,5",
}


@pytest.fixture
def load(tmp_path):
    def tables(texts, **options):
        files = [write(tmp_path, text + "\n", f"{name}.csv") for name, text in texts.items()]
        return tdb.load_claims(files, dataset=options.pop("dataset", "d"), **options)

    return tables


def objects(dataset="d"):
    """Each object's records, as in {"Dune|2021": "a3 b1"}."""
    found = {}
    for row in tdb.show("matches", dataset).dicts():
        found.setdefault(row["object"], []).append(row["source"] + row["record"])
    claimed = tdb.query("SELECT DISTINCT object FROM tdb.claims WHERE dataset = %s", [dataset])
    assert {name for (name,) in claimed} == set(found)
    return {name: " ".join(sorted(records)) for name, records in found.items()}


def test_records_that_agree_become_one_object(load):
    load(TABLES, match=RULES)
    assert objects() == {
        "Amélie|2001": "a1 b2",
        "Dune|1984": "a2",
        "Dune|2021": "a3 b1",
        "Heat|1995": "b4",
        "a:4": "a4",
        "b:3": "b3",
    }
    why = {(row["source"], row["record"]): row["rule"] for row in tdb.show("matches", "d").dicts()}
    assert [why["b", record] for record in "124"] == ["title,year", "title", None]


def test_numbers_and_dates_match_by_what_they_mean(load):
    load(
        {
            "a": "id,size,day\n1,1.5,2024-02-01\n2,-5,2024-12-25\n3,1200,2024-03-04",
            "b": 'id,size,day\n1,15,01/02/2024\n2,5,25/12/2024\n3,"1,200.00",04/03/2024',
        },
        match="size",
    )
    assert [records for records in objects().values() if " " in records] == ["a3 b3"]
    tdb.set_rule("d", "match", "day")
    assert sorted(objects().values()) == ["a1 b1", "a2 b2", "a3 b3"]


def test_an_alias_of_a_value_counts_in_a_match(load):
    load({"a": "id,city\n1,NYC", "b": "id,city\n7,New York"}, match="city")
    tdb.load_aliases([("value", "NYC", "New York")], dataset="d")
    assert list(objects().values()) == ["a1 b7"]


def test_an_object_keeps_its_name_and_its_pins(load):
    load({"b": TABLES["b"]}, match=RULES)
    tdb.load_pins([("DUNE|2021", "stars", 3)], dataset="d")
    load({"a": TABLES["a"]})
    assert objects()["DUNE|2021"] == "a3 b1"
    load({"b": "id,title,year\n4,Heat,1995"}, replace=True)
    load({"a": "id,title\n3,Dune: Part One"})
    assert objects()["DUNE|2021"] == "a3"
    tdb.iterate("d")
    assert ("DUNE|2021", "stars", "3") in [row[:3] for row in tdb.show("truths", "d")]


def test_a_record_that_stops_agreeing_leaves_its_object(load):
    load(TABLES | {"c": "id,title,year\n1,Dune,2021"}, match="title,year")
    load({"a": "id,title\n3,Arrival"})
    assert objects().items() >= {("Dune|2021", "b1 c1"), ("Arrival|2021", "a3")}


def test_a_table_without_ids_can_be_refreshed_in_any_order(load):
    load({"a": "title,stars\nDune,2\nHeat,5\nHeat,1", "b": "title,stars\nDune,3"}, match="title")
    before = objects()
    assert len(before) == 3
    loaded = load({"a": "title,stars\nHeat,5\nHeat,1\nDune,4"}, replace=True)
    assert (loaded.changed, loaded.added, loaded.withdrawn, objects()) == (1, 0, 0, before)


def test_a_row_without_an_id_may_change_in_all_but_its_first_key(load):
    tables = {"a": "email,name\nann@x.org,Ann Lee", "b": "email,name\nann@x.org,Ann Lee"}
    load(tables, match=["email", "name"])
    assert counts(load({"a": "email,name\nann@x.org,Ann Kim"})) == {
        "total": 2,
        "changed": 1,
        "unchanged": 1,
    }
    assert objects() == {"ann@x.org": "a(email=ann@x.org) b(email=ann@x.org)"}


def test_rows_that_share_a_placeholder_keep_their_objects_when_one_is_added(load):
    load({"a": "email,name\nN/A,Bo\nN/A,Cy"}, match="email")
    before = objects()
    load({"a": "email,name\nN/A,Ann\nN/A,Bo\nN/A,Cy"}, replace=True)
    assert objects().items() > before.items()


@pytest.mark.parametrize(
    ("text", "match"), [("title,year\nDune,1984", RULES), ("id,title,year\n1,Dune,1984", None)]
)
def test_a_table_whose_ids_have_changed_does_not_double_its_records(load, text, match):
    load({"a": "title,year\nDune,1984", "b": "id,title,year\n7,Dune,1984"}, match="title")
    with pytest.raises(tdb.TdbError, match=r"a would have one record twice.* --replace"):
        load({"a": text}, match=match)
    load({"a": text}, match=match, replace=True)
    assert {name: len(records.split(" b")) for name, records in objects().items()} == {"Dune": 2}


def test_a_load_says_what_it_matched_and_counts_new_records(load, caplog):
    caplog.set_level(logging.INFO, "tdb")
    load({"a": TABLES["a"]}, match=RULES)
    assert load({"b": TABLES["b"]}).added == 11
    assert "8 records into 6 objects: 2 joined by title, 2 joined by title,year." in caplog.text


def test_a_pin_never_passes_to_a_later_namesake(load):
    load({"a": "id,name,city\n1,Ann,Oslo\n2,Ann,Rome"}, match="name")
    tdb.pin("d", "Ann #2", "Roma", attribute="city")
    load({"a": "id,name,city\n1,Ann,Oslo\n3,Ann,Bern"}, replace=True)
    assert objects() == {"Ann": "a1", "Ann #3": "a3"}


def test_an_edited_table_of_matches_parts_and_joins_records(load, tmp_path):
    load(TABLES, match=RULES)
    before, file = objects(), tmp_path / "matches.csv"
    tdb.show("matches", "d", output=file)
    edited = file.read_text().replace("Dune|2021,b,1", "Dune|1984,b,1")
    file.write_text(edited.replace("Amélie|2001,b,2", "The remake,b,2"))
    assert tdb.load_aliases(file, dataset="d").added == 2
    load(TABLES, replace=True)
    moved = {"Dune|1984": "a2 b1", "Dune|2021": "a3", "Amélie|2001": "a1", "The remake": "b2"}
    assert objects() == before | moved
    tdb.load_aliases(dataset="d", clear=True)
    assert objects() == before


def test_taking_the_rule_back_makes_the_ids_shared_again(load):
    load(TABLES, match=RULES)
    tdb.set_rule("d", "match", "auto")
    assert not tdb.show("matches", "d")
    assert set(tdb.query("SELECT object FROM tdb.claims")) == {("1",), ("2",), ("3",), ("4",)}


def test_a_rule_on_an_unknown_attribute_is_refused(load):
    with pytest.raises(tdb.TdbError, match="no attribute 'titel'"):
        load(TABLES, match="titel")


def test_a_query_is_matched_from_sql():
    tdb.query("""
        CALL tdb.load_claims('d', $$
            SELECT * FROM (VALUES ('a', 1, 'title', 'Heat'), ('b', 1, 'title', 'Dune'),
                ('b', 2, 'title', 'HEAT')) AS t (source, object, attribute, value)
        $$);
        CALL tdb.set_rule('d', 'match', 'title')
    """)
    assert objects() == {"Heat": "a1 b2", "Dune": "b1"}


def test_the_ids_of_a_query_can_be_matched_on():
    query = "SELECT * FROM (VALUES ('a', 'K-1', 5), ('b', 'k1', 6)) AS t (source, sku, price)"
    tdb.load_claims(query=query, dataset="d", object="sku", match="sku")
    assert objects() == {"K-1": "aK-1 bk1"}


@pytest.mark.parametrize("seed", range(2))
def test_the_order_of_loads_changes_no_match_and_no_fact(load, seed):
    generator = random.Random(seed)

    def table():
        titles, years = [*"ABCDEFGHIJ", ""], ["1990", "1991", ""]
        rows = (f"{n},{generator.choice(titles)},{generator.choice(years)},{n}" for n in range(9))
        return "\n".join(["id,title,year,stars", *rows])

    def facts(dataset):
        records = objects(dataset)
        query = "SELECT object, source, attribute, value FROM tdb.claims WHERE dataset = %s"
        return sorted((records[name], *rest) for name, *rest in tdb.query(query, [dataset]))

    final = {source: table() for source in "abc"}
    load(final, match=RULES)
    load({source: table() for source in "cba"}, dataset="e", match=RULES[1:])
    for source in generator.sample("abc", 3):
        load({source: final[source]}, dataset="e", replace=True, match=RULES)
    assert facts("e") == facts("d")


def pairs_with_actors(groups):
    pairs = (pair for ids in groups for pair in itertools.combinations(sorted(ids), 2))
    return {pair for pair in pairs if any(id.startswith("actors") for id in pair)}


def films():
    found = {}
    for row in tdb.show("matches", "films").dicts():
        found.setdefault(row["object"], []).append(row["record"])
    return found


@pytest.fixture
def true_pairs(data):
    with (data / "golden/movies-matches.csv").open() as file:
        return pairs_with_actors(list(csv.reader(file))[1:])


@pytest.mark.slow
def test_rules_and_suggestions_find_the_films(data, true_pairs):
    rules = ["title,year", "title,actors", "title", "actors,year"]
    tdb.load_claims(sorted((data / "golden/movies").iterdir()), dataset="films", match=rules)
    records = films()
    found = pairs_with_actors(records.values())
    assert len(found & true_pairs) >= 230
    assert len(found - true_pairs) <= 3

    suggested = [row for row in tdb.suggest_aliases("films") if row[0] == "object"]
    joined = (records[alias] + records[name] for _, alias, name, *_ in suggested)
    best = [ids for ids in joined if pairs_with_actors([ids])][:100]
    assert len(pairs_with_actors(best) & (true_pairs - found)) >= 2 / 3 * len(true_pairs - found)
    tdb.load_aliases([row[:3] for row in suggested], dataset="films")
    assert pairs_with_actors(films().values()) >= pairs_with_actors(best)
    assert all(len({id.rpartition("_")[0] for id in ids}) == len(ids) for ids in films().values())


@pytest.mark.slow
def test_splinks_clusters_become_the_objects(tmp_path):
    splink, pandas = pytest.importorskip("splink"), pytest.importorskip("pandas")
    from splink.comparison_library import LevenshteinAtThresholds

    names = {"crm": ["Ann Lee", "Bo Ekström", "Cy Young"], "erp": ["Bo Ekstrom", "Anne Lee", "Di"]}
    tables = [
        pandas.DataFrame({"unique_id": range(3), "name": own, "source_dataset": source})
        for source, own in names.items()
    ]
    settings = splink.SettingsCreator(
        link_type="link_only",
        comparisons=[LevenshteinAtThresholds("name", 1)],
        probability_two_random_records_match=0.2,
    )
    linker = splink.Linker(list(map(splink.DuckDBAPI().register, tables)), settings)
    clusters = linker.clustering.cluster_pairwise_predictions_at_threshold(
        linker.inference.predict(), 0.1
    )
    clusters.to_csv(str(tmp_path / "clusters.csv"))

    tdb.load_claims(tables, dataset="d", source="source_dataset", object="unique_id", wide=True)
    tdb.load_aliases(tmp_path / "clusters.csv", dataset="d")
    assert sorted(objects().values()) == ["crm0 erp1", "crm1 erp0", "crm2", "erp2"]
