"""Two histories that leave the same rows standing, under the same set rules, give the same facts.

A dataset holds many cases side by side, each with sources, objects and attributes of its own. Each
takes a random history, and then a second dataset is given only what a model says still stands, in
other batches and another order. A case whose load stops and names a rule is left out from there on.
TDB_TEST_HISTORIES asks for more.
"""

import os
import random
import re
from collections import defaultdict
from datetime import date
from typing import NamedTuple

import pytest

import tdb

HISTORIES = int(os.environ.get("TDB_TEST_HISTORIES", "40"))
CASES = 20 if HISTORIES < 200 else 40

UNSURE = ["N/A", "NA", "-", "unknown", "Missing", "NULL", "None", "[]", "ask"]
FAMILIES = [
    ["1200", "1,200.00", "$1200", "1300", "call us", "1.2k", "(30)", "-30", 1300.0, 1200],
    ["1,200", "1.200", "0,5", "1,25", "7,5", "2.5", "1200", 1.2],
    ["5 lb", "2.3 kg", "2.3", "2300 g", "2.27 kg", "5", "12B", 2300],
    ["0", "1", "yes", "No", "Y", "maybe", "2", True],
    ["1.10", "1.1", "2.3.1", "1.2", "1.05"],
    ["01/02/2024", "25/12/2024", "13/02/2024", "12/25/2024", "45323", date(2024, 2, 1)],
    ["12/25/55", "1955-12-25", "1 Jan 60", "2020-01-01"],
    ["PASS", "Pass.", "**pass**", "fail", "FAIL", "ZA", "+"],
    ['["a", "b"]', "b, a", "a", "b", "[2, 1]", "Smith, J.", "{b,a}", ["b", "a"]],
]
UNITS = ["g", "kg", "lb"]  # Of the columns of weights. A source keeps to one for each object.
TIMES = ["", "2020", "2021", "2022", "2023"]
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
STOPS = "[Ss]et the rule|tdb set"
FACTS = """
    SELECT attribute, source, object, value, value_number, value_time FROM tdb.claims
    WHERE dataset = %(dataset)s
    UNION ALL
    SELECT attribute, source, rule, value, NULL, NULL FROM tdb.rules
    WHERE dataset = %(dataset)s AND rule <> 'time_unit'
"""


class Row(NamedTuple):
    source: str
    object: str
    attribute: str
    value: object
    at: str


class Dataset:
    """Takes each step for all cases at once, and again without a case that stops it."""

    def __init__(self, name, stopped):
        self.name, self.stopped = name, stopped

    def take(self, verb, rows, **options):
        while rows := [row for row in rows if case_of(row) not in self.stopped]:
            try:
                return verb(rows, dataset=self.name, **options)
            except tdb.TdbError as error:
                if not re.search(STOPS, str(error)) or case_of(error) in self.stopped:
                    raise
                self.stopped.add(case_of(error))
        return None

    def load(self, rows, *, is_timed, replace=False):
        timed = {"time": "at"} if is_timed else {}
        columns = ",".join(Row._fields)
        self.take(tdb.load_claims, rows, columns=columns, force=replace, replace=replace, **timed)

    def drop(self, source):
        self.take(lambda _, dataset: tdb.drop_source(source, dataset=dataset), [source])

    def column(self, name, view):
        query = f"SELECT DISTINCT {name} FROM tdb.{view} WHERE dataset = %s ORDER BY 1"
        return [cell for (cell,) in tdb.query(query, [self.name])]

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
            statements[row[:3], row.at].append(row)
        if replace:
            self.withdraw({row.source for row in rows}, dict(sorted(statements)))
        for (subject, _), statement in statements.items():
            self.said[subject].append(statement)

    def withdraw(self, sources, latest):
        """Rows that are later than those which replace them stay. With --force, no time is last."""
        names = self.names(sources)
        for subject, statements in self.said.items():
            if subject[0] in names:
                statements[:] = [s for s in statements if s[0].at > (latest.get(subject) or "9")]

    def standing(self, chance):
        """The rows that stand, in random batches that keep each object's statements in order."""
        loads = defaultdict(list)
        for statements in self.said.values():
            in_time = sorted(statements, key=lambda statement: statement[0].at)
            sure = [n for n, rows in enumerate(in_time) if any(r.value not in UNSURE for r in rows)]
            first = chance.random() < 0.3
            for position, statement in enumerate(in_time[max(sure, default=0) :], first):
                loads[position] += statement
        return [chance.sample(rows, len(rows)) for _, rows in sorted(loads.items())]


def random_rows(chance, families, is_timed):
    rows = []
    for (case, attribute), family in families.items():
        sources = chance.sample("abc", chance.randint(1, 3))
        for source in chance.choices(sources, k=chance.randint(1, 7)):
            name = chance.choice("wxyz")
            unit = UNITS[(ord(source) + ord(name)) % len(UNITS)]
            column = attribute.replace("weight", f"weight ({unit})")
            value = chance.choice(UNSURE if chance.random() < 0.15 else family)
            at = chance.choice(TIMES) if is_timed else ""
            rows.append(Row(case + source, case + name, column, value, at))
    return rows


def live(chance, dataset, model, families, is_timed):
    """Take a random history, and keep the model in step."""
    batch, named = [], [(case, name) for case, name in families if "weight" not in name]
    steps = chance.choices(["load", "again", "rules", "aliases", "drop"], [3, 3, 2, 2, 1], k=6)
    for step in ["load", *steps]:
        if step in ("load", "again"):
            fresh = random_rows(chance, families, is_timed)
            later = chance.choice(TIMES) if is_timed else ""
            kept = [row._replace(at=max(row.at, later)) for row in batch if chance.random() < 0.9]
            batch = fresh if step == "load" else kept + fresh[::9]
            replace = chance.random() < 0.35
            dataset.load(batch, is_timed=is_timed, replace=replace)
            model.load(batch, replace)
        elif step == "rules":
            drawn = [(*chance.choice(RULES), case, name) for case, name in named]
            rules = [(rule, value.replace("#", case), name) for rule, value, case, name in drawn]
            dataset.take(tdb.load_rules, rules)
            model.rules += rules
        elif step == "aliases":
            aliases = {}
            for case, attribute in named:
                kind, *names = (part.replace("#", case) for part in chance.choice(ALIASES))
                aliases[kind, names[0], attribute if kind == "value" else ""] = names[1]
            dataset.take(tdb.load_aliases, as_rows(aliases))
            model.aliases |= aliases
        else:
            for source in chance.sample(dataset.column("source", "claims"), 3):
                dataset.drop(source)
                model.withdraw([source], {})


def as_rows(aliases):
    return [(kind, alias, name, attribute) for (kind, alias, attribute), name in aliases.items()]


@pytest.mark.parametrize("seed", range(HISTORIES // CASES))
def test_the_same_rows_and_rules_give_the_same_facts(db, seed, record_property):
    chance, stopped, model = random.Random(seed), set(), Model()
    families = {
        (case, case + name): chance.choice(FAMILIES) + chance.sample(chance.choice(FAMILIES), 1)
        for case in (f"case{number}_" for number in range(CASES))
        for name in ["p", *chance.choice([[], [], ["q"], ["weight"]])]
    }
    lived, direct, is_timed = Dataset("lived", stopped), Dataset("direct", stopped), seed % 2 == 1
    live(chance, lived, model, families, is_timed)

    rules_come_first = chance.random() < 0.5
    direct.take(tdb.load_rules, model.rules * rules_come_first)
    for rows in model.standing(chance):
        direct.load(rows, is_timed=is_timed)
    direct.take(tdb.load_rules, model.rules * (not rules_come_first))
    known = {"", *direct.column("attribute", "attributes")}
    direct.take(tdb.load_aliases, [row for row in as_rows(model.aliases) if row[3] in known])

    assert lived.facts() == direct.facts()
    assert len(stopped) < CASES / 2
    record_property("stopped", len(stopped))
