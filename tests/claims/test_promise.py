"""Two histories that leave the same rows standing, under the same set rules, give the same facts.

A dataset holds many cases side by side, each with sources, objects and attributes of its own. Each
takes a random history, and then a second dataset is given only what a model says still stands. A
case whose load stops and names a rule is left out from there on. TDB_TEST_HISTORIES asks for more.
"""

import os
import random
import re
from collections import defaultdict

import pytest

import tdb

CASES = 25
SEEDS = range(int(os.environ.get("TDB_TEST_HISTORIES", 2 * CASES)) // CASES)

UNSURE = ["N/A", "NA", "-", "unknown", "Missing", "NULL", "None", "[]", "ask"]
FAMILIES = [
    ["1200", "1,200.00", "$1200", "1300", "call us", "1.2k", "(30)", "-30", "1300.0"],
    ["1,200", "1.200", "0,5", "1,25", "7,5", "2.5", "1200"],
    ["5 lb", "2.3 kg", "2.3", "2300 g", "2.27 kg", "5", "12B"],
    ["0", "1", "yes", "No", "Y", "maybe", "2"],
    ["1.10", "1.1", "2.3.1", "1.2", "1.05"],
    ["01/02/2024", "25/12/2024", "13/02/2024", "12/25/2024", "2024-02-01", "45323", "3 Mar 2024"],
    ["12/25/55", "1955-12-25", "1 Jan 60", "2020-01-01"],
    ["PASS", "Pass.", "**pass**", "fail", "FAIL", "ZA", "+"],
    ['["a", "b"]', "b, a", "a", "b", "[2, 1]", "Smith, J.", "{b,a}"],
]
RULES = [
    *(("compare", how) for how in ("exact", "text", "number", "date", "set", "auto")),
    *(("unit", unit) for unit in ("kg", "auto")),
    *(("tolerance", amount) for amount in ("0.1", "10%", "auto")),
    ("missing", "ask"), ("missing", "auto"), ("literal", "N/A"), ("date_order", "dmy"),
    ("decimal", "comma"), ("decimal", "point"), ("last_year", "2030"), ("skip", "#z"),
]  # fmt: skip
ALIASES = [
    ("source", "#c", "#a"), ("source", "#c", "#c"), ("object", "#z", "#x"), ("object", "#y", "#n"),
    ("object", "#z", "#z"), ("value", "maybe", "yes"), ("value", "b", "a"), ("value", "NA", "ZA"),
]  # fmt: skip
STOPS = "Set the rule|tdb set|--missing|--as "
FACTS = """
    SELECT attribute, source, object, value, value_number, value_time FROM tdb.claims
    WHERE dataset = %(dataset)s
    UNION ALL
    SELECT attribute, source, rule, value, NULL, NULL FROM tdb.rules WHERE dataset = %(dataset)s
"""


class Dataset:
    """Takes each step for all cases at once, and again without a case that stops it."""

    def __init__(self, name, stopped):
        self.name, self.stopped = name, stopped

    def take(self, verb, rows, **options):
        while rows := [row for row in rows if case_of(row) not in self.stopped]:
            try:
                return verb(rows, dataset=self.name, **options)
            except tdb.TdbError as error:
                if "no values to load" in str(error):
                    raise
                if not re.search(STOPS, str(error)) or case_of(error) in self.stopped:
                    raise
                self.stopped.add(case_of(error))
        return None

    def load(self, rows, **options):
        timed = {"time": "at"} if rows and rows[0][-1] else {}
        columns = "source,object,attribute,value,at"
        self.take(tdb.load_claims, rows, columns=columns, force=True, **timed, **options)

    def facts(self):
        found = tdb.query(FACTS, {"dataset": self.name})
        return sorted((row for row in found if case_of(row) not in self.stopped), key=str)


def case_of(thing):
    return re.search(r"case\d+_", str(thing))[0]


class Model:
    """What each source said of each object, as lists of rows in the order of their loads."""

    def __init__(self):
        self.said, self.rules, self.aliases = defaultdict(list), [], {}

    def names(self, sources):
        joined = {
            alias: name for (kind, alias, _), name in self.aliases.items() if kind == "source"
        }
        meant = {joined.get(source, source) for source in sources}
        return meant | {alias for alias, name in joined.items() if name in meant}

    def load(self, rows, replace):
        statements = defaultdict(list)
        for row in rows:
            statements[row[:3], row[-1]].append(row)
        if replace:
            latest = dict(sorted(statements))
            self.withdraw({row[0] for row in rows}, latest)
        for (subject, _), statement in statements.items():
            self.said[subject].append(statement)

    def withdraw(self, sources, latest):
        """Rows that are later than those which replace them stay."""
        names = self.names(sources)
        for subject, statements in self.said.items():
            if subject[0] in names:
                statements[:] = [s for s in statements if s[0][-1] > latest.get(subject, "9")]

    def standing(self):
        """The rows that stand, in as few loads as keep their order."""
        loads = defaultdict(list)
        for statements in self.said.values():
            in_time = sorted(statements, key=lambda statement: statement[0][-1])
            sure = [n for n, rows in enumerate(in_time) if any(r[3] not in UNSURE for r in rows)]
            for position, statement in enumerate(in_time[max(sure, default=0) :]):
                loads[position] += statement
        return list(loads.values())


def random_rows(chance, families, is_timed):
    rows = []
    for (case, attribute), family in families.items():
        sources = chance.sample("abc", chance.randint(1, 3))
        for _ in range(chance.randint(1, 7)):
            subject = (case + chance.choice(sources), case + chance.choice("wxyz"), attribute)
            value = chance.choice(UNSURE if chance.random() < 0.15 else family)
            rows.append((*subject, value, str(chance.randint(2020, 2023)) if is_timed else ""))
    return rows


def live(chance, dataset, model, families):
    """Take a random history, and keep the model in step."""
    is_timed, batch = chance.random() < 0.35, []
    for step in [
        "load",
        *chance.choices(["load", "again", "rules", "aliases", "drop"], k=5),
        "load",
    ]:
        if step in ("load", "again"):
            fresh = random_rows(chance, families, is_timed)
            batch = (
                fresh
                if step == "load"
                else [r for r in batch if chance.random() < 0.9] + fresh[::9]
            )
            replace = chance.random() < 0.35
            dataset.load(batch, replace=replace)
            model.load(batch, replace)
        elif step == "rules":
            drawn = ((*chance.choice(RULES), case, attribute) for case, attribute in families)
            rules = [(rule, value.replace("#", case), name) for rule, value, case, name in drawn]
            dataset.take(tdb.load_rules, rules)
            model.rules += rules
        elif step == "aliases":
            aliases = {}
            for case, attribute in families:
                kind, *names = (part.replace("#", case) for part in chance.choice(ALIASES))
                aliases[kind, names[0], attribute if kind == "value" else ""] = names[1]
            dataset.take(tdb.load_aliases, as_rows(aliases))
            model.aliases |= aliases
        else:
            speakers = "SELECT DISTINCT source FROM tdb.claims WHERE dataset = %s ORDER BY 1"
            for source in chance.sample(tdb.query(speakers, [dataset.name]).rows, 3):
                dataset.take(
                    lambda rows, dataset: tdb.drop_source(*rows[0], dataset=dataset), [source]
                )
                model.withdraw(source, {})


def as_rows(aliases):
    return [(kind, alias, name, attribute) for (kind, alias, attribute), name in aliases.items()]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_same_rows_and_rules_give_the_same_facts(db, seed):
    chance, stopped, model = random.Random(seed), set(), Model()
    families = {
        (case, case + name): chance.choice(FAMILIES) + chance.sample(chance.choice(FAMILIES), 1)
        for case in (f"case{number}_" for number in range(CASES))
        for name in "pq"[: chance.randint(1, 2)]
    }
    lived, direct = Dataset("lived", stopped), Dataset("direct", stopped)
    live(chance, lived, model, families)

    rules_come_first = chance.random() < 0.5
    direct.take(tdb.load_rules, model.rules * rules_come_first)
    for rows in model.standing():
        direct.load(chance.sample(rows, len(rows)))
    direct.take(tdb.load_rules, model.rules * (not rules_come_first))
    known = {
        name
        for (name,) in tdb.query("SELECT attribute FROM tdb.attributes WHERE dataset = 'direct'")
    }
    direct.take(tdb.load_aliases, [row for row in as_rows(model.aliases) if row[3] in {"", *known}])

    assert lived.facts() == direct.facts()
    assert len(stopped) < CASES * 0.7
    print(f"stopped: {len(stopped)}")
