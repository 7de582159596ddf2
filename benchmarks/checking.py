"""The verdicts, sentences and speed of `tdb check` and `tdb.find_sentences`.

Each set of claims is cut in two. Thresholds are chosen on the first half of FEVER's, and all
figures are from the second halves. Needs the extra `models`, and about 5 minutes of CPU time.
"""

import csv
import hashlib
import json
import re
import statistics
import time
from collections import Counter
from itertools import product
from pathlib import Path

from harness import arguments, heading, row, seconds

import tdb
from tdb.checking import judging
from tdb.checking.checking import Checker
from tdb.checking.judging import THRESHOLDS, Thresholds, decide
from tdb.db import connect

RIGHT = {"true": "agrees", "false": "may disagree"}
GRID = product([0.5, 0.8, 0.9, 0.95, 0.98], [0.8, 0.9, 0.95, 0.98, 0.99, 0.995])
SENTENCES = "SELECT article, sentence FROM tdb.find_sentences(%s, %s, %s)"
SOURCES = "SELECT FROM tdb.find_sources(%s, corpus => %s)"


def halves(data):
    """Published claims are cut by a hash. People's alternate, which keeps their styles even."""
    lines = (data / "fever/verdicts.jsonl").read_text(encoding="utf-8").splitlines()
    both = [], []
    for claim in map(json.loads, lines):
        both[hashlib.md5(claim["claim"].encode()).digest()[0] % 2].append(claim)
    for n, claim in enumerate(written("people_claims.tsv")):
        both[n % 2].append(claim | {"set": "people"})
    for claim in written("common_claims.tsv"):
        both[int(claim["half"]) - 1].append(claim | {"set": "common"})
    return both


def written(name):
    """Claims that a model wrote and labelled for this benchmark."""
    with Path(__file__).with_name(name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def weigh(checker, claims):
    """Add each claim's evidence, and its CPU time. A paragraph is labelled by its last claim."""
    for claim in claims:
        started = time.process_time()
        statement = checker.statement(checker.claims(claim["claim"])[-1])
        claim["weighing"] = judging.weigh(statement, checker.candidates(statement), checker.models)
        claim["cpu"] = time.process_time() - started


def figures(claims, thresholds):
    """Each figure as a count and what it is counted among."""
    n = Counter((c["label"], decide(c["weighing"], thresholds).verdict) for c in claims)
    labels = Counter(claim["label"] for claim in claims)
    verifiable = labels["true"] + labels["false"]
    found = {
        "Right": (n["true", "agrees"] + n["false", "may disagree"], verifiable),
        "Wrong": (n["false", "agrees"] + n["true", "may disagree"], verifiable),
    }
    for label, verdict in RIGHT.items():
        for among, counted in (("verifiable", RIGHT), ("all", labels)):
            given = sum(n[each, verdict] for each in counted)
            found[f"Precision of `{verdict}`, {among}"] = (n[label, verdict], given)
    for label in ("unsettled", "absent"):
        found[f"Abstains, {label}"] = (n[label, "not settled"], labels[label])
    return found


def margins(claims, thresholds):
    """By how much the goals are missed at worst, and met on average."""
    goals = [0.82, None, 0.92, 0.80, 0.92, 0.80, 0.65, 0.95]
    reached = zip(figures(claims, thresholds).values(), goals, strict=True)
    beyond = [part / max(whole, 1) - goal for (part, whole), goal in reached if goal]
    return min(0, *beyond), statistics.mean(beyond)


def share(part, whole):
    return f"{part / whole:.0%} ({part} of {whole})" if whole else ""


def print_verdicts(claims):
    sets = {c["set"]: [each for each in claims if each["set"] == c["set"]] for c in claims}
    columns = [figures(each, THRESHOLDS) for each in sets.values()]
    heading("", *sets)
    for name in columns[0]:
        row(name, *(share(*column[name]) for column in columns))


def print_sentences(checker, covered):
    def settles(claim, found):
        pattern = re.compile(claim["settled_by"])
        return any(title == claim["article"] and pattern.search(text) for title, text in found)

    def ask(query, *values):
        return checker.conn.execute(query, [*values, checker.corpus]).fetchall()

    counts = Counter()
    for claim in covered:
        shown = [(each.row["article"], each.row["sentence"]) for each in claim["weighing"].evidence]
        counts["`check` shows a sentence that settles it"] += settles(claim, shown)
        counts["`find_sentences` has one in its top 3"] += settles(
            claim, ask(SENTENCES, claim["claim"], 3)
        )
        counts["`find` refuses it, searching by words"] += not ask(SOURCES, claim["claim"])
    heading("Covered claims in people's words", "")
    for name, count in counts.items():
        row(name, share(count, len(covered)))


def print_speed(checker, claims):
    def search(claim):
        values = [claim["claim"], 10, checker.corpus]
        return seconds(lambda: checker.conn.execute(SENTENCES, values).fetchall())

    times = list(map(search, claims))
    heading("Warm", "")
    row("`find_sentences`, median ms", 1000 * statistics.median(times))
    cpu = statistics.mean(claim["cpu"] for claim in claims) + statistics.mean(times)
    row("`check`, mean CPU seconds with the search", cpu)


def main():
    parser = arguments(__doc__)
    parser.add_argument("--db", help="a PostgreSQL URL; by default tdb's usual database")
    parser.add_argument("--corpus", default="benchmark", help="default: %(default)s")
    parser.add_argument("--every", type=int, default=1, help="take only every nth claim")
    args = parser.parse_args()
    dumps = sorted(args.data.glob("wikipedia/articles-*"))
    tdb.load_wikipedia(dumps, corpus=args.corpus, db=args.db)
    first, second = (half[:: args.every] for half in halves(args.data))
    with connect(args.db) as conn:
        checker = Checker.of(conn, args.corpus)
        weigh(checker, tuning := [claim for claim in first if claim["set"] == "fever"])
        chosen = max(map(Thresholds._make, GRID), key=lambda each: margins(tuning, each))
        print(f"Chosen on the first half: {chosen}\nIn use, and measured below: {THRESHOLDS}")
        weigh(checker, second)
        print_verdicts(second)
        covered = [claim for claim in second if claim["label"] != "absent"]
        print_sentences(checker, [claim for claim in covered if claim["set"] == "people"])
        print_speed(checker, covered)


if __name__ == "__main__":
    main()
