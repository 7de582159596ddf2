"""The job of matching.py in PyDI or pandas: read, match by two rules, vote, and write.

Usage: matching_peers.py PyDI|pandas OUTPUT TABLE...
"""

import sys
from itertools import combinations
from pathlib import Path

import pandas

RULES = (["name", "zip"], ["email"])
ATTRIBUTES = ["name", "zip", "email", "city", "credit"]


def keyed(table: pandas.DataFrame, rule: list[str]) -> pandas.DataFrame:
    """The records whose key, without case and punctuation, no other in the table has."""
    parts = [table[name].str.lower().str.replace(r"\W", "", regex=True) for name in rule]
    keys = table[["id"]].assign(key=parts[0].str.cat(parts[1:], sep="|") if rule[1:] else parts[0])
    return keys.dropna().drop_duplicates("key", keep=False)


def with_pydi(tables: list[pandas.DataFrame]) -> pandas.DataFrame:
    """The blocker's pairs are taken as they are, which spares PyDI its matcher."""
    from PyDI.entitymatching import StandardBlocker
    from PyDI.fusion import DataFusionEngine, DataFusionStrategy, voting

    pairs = [
        batch
        for rule in RULES
        for left, right in combinations([keyed(table, rule) for table in tables], 2)
        for batch in StandardBlocker(left, right, on=["key"], id_column="id")
    ]
    strategy = DataFusionStrategy("vote")
    for name in ATTRIBUTES:
        strategy.add_attribute_fuser(name, voting)
    matches = pandas.concat(pairs).drop_duplicates(["id1", "id2"]).assign(score=1.0)
    fused = DataFusionEngine(strategy).run(tables, matches, id_column="id", include_singletons=True)
    return fused[ATTRIBUTES]


def with_pandas(tables: list[pandas.DataFrame]) -> pandas.DataFrame:
    records = pandas.concat(tables).set_index("id")
    records["object"] = range(len(records))
    for rule in RULES:
        keys = pandas.concat(keyed(table, rule) for table in tables).set_index("id")["key"]
        joined = records["object"].groupby(keys).transform("min")
        records["object"] = (
            joined.fillna(records["object"]).groupby(records["object"]).transform("min")
        )
    cells = records.melt("object").dropna().value_counts().reset_index()
    winners = cells.drop_duplicates(["object", "variable"])
    return winners.pivot(index="object", columns="variable", values="value")


if __name__ == "__main__":
    peer, output, *files = sys.argv[1:]
    tables = [pandas.read_csv(file, dtype=str) for file in files]
    for table, file in zip(tables, files, strict=True):
        table.attrs["dataset_name"] = Path(file).stem
    {"PyDI": with_pydi, "pandas": with_pandas}[peer](tables).to_csv(output)
