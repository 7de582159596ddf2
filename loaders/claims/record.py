"""Count what became of every value in a load, and tell the user."""

from collections import Counter
from dataclasses import dataclass, field

from tdb.db import TdbError
from tdb.loaders.claims.dataset import Dataset

LONE_SOURCES = {"truth": 0, "pins": -1}
"""Truth and pins pass through the same steps as claims, each as a source of its own."""

_OUTCOMES = (
    "added", "changed", "unchanged", "outdated",
    "repeated", "contradicted", "empty", "missing", "rejected",
)  # fmt: skip


@dataclass(frozen=True)
class Loaded:
    """What became of the values read. The counts from `added` to `rejected` add up to `total`."""

    dataset: str
    load_id: int | None  # None if the load held nothing new, and so left no record.
    total: int
    added: int
    changed: int
    unchanged: int
    outdated: int
    repeated: int
    contradicted: int
    empty: int
    missing: int
    rejected: int
    withdrawn: int
    unparsed: int

    def __str__(self) -> str:
        sentences = []
        if self.total:
            counts = ((name, getattr(self, name)) for name in _OUTCOMES)
            outcomes = ", ".join(f"{number:,} {name}" for name, number in counts if number)
            values = "value" if self.total == 1 else "values"
            sentences.append(f"Read {self.total:,} {values} for {self.dataset}: {outcomes}.")
        if self.withdrawn:
            sentences.append(f"Withdrew {self.withdrawn:,}.")
        if self.load_id is None:
            sentences.append("Nothing changed.")
        return " ".join(sentences) or f"Compared {self.dataset} by the new rules."


@dataclass
class Load:
    """A load in progress."""

    id: int
    kind: str
    replaces: bool
    counts: Counter[str] = field(default_factory=Counter)
    replaced_sources: list[int] = field(default_factory=list)
    has_news: bool = False

    @classmethod
    def start(cls, dataset: Dataset, kind: str, *, replaces: bool) -> "Load":
        """Open the record."""
        return cls(dataset.value("loads.start", kind=kind), kind, replaces)

    @property
    def lone_source(self) -> int:
        """The source of rows that have none."""
        return LONE_SOURCES.get(self.kind, 0)

    def add_file(self, dataset: Dataset, name: str) -> int:
        """The id under which a file's rows are stored."""
        return int(dataset.value("loads.add_file", load_id=self.id, name=name))

    def count_rejected(self, dataset: Dataset, *, usable: int) -> None:
        """Report rejected rows. Refuse a load that has no other, unless it may be empty."""
        first = ""
        for rows, file, line, reason in dataset.run("loads.rejected", load_id=self.id):
            self.counts["rejected"], first = rows, f"{file}, line {line}: {reason}"
        if not usable and first:
            raise TdbError(f"No row can be used. The first is {first}. Check the columns.")
        if not usable and (self.replaces or dataset.is_new or self.kind != "claims"):
            raise TdbError("There are no values to load. Check the file and its value column.")
        if first:
            dataset.note("Rejected rows are in tdb.rejected_rows. The first is %s.", first)

    def finish(self, dataset: Dataset) -> Loaded:
        """Close the record. A load without an id holds nothing new, and is to be rolled back."""
        counts = {
            name: self.counts[name] for name in ("total", *_OUTCOMES, "withdrawn", "unparsed")
        }
        counts["unchanged"] += self.counts["confirmed"]  # The same value at a later time.
        dataset.run(
            "loads.finish", load_id=self.id, replaced_sources=self.replaced_sources, **counts
        )
        return Loaded(dataset.name, self.id if self._is_new(dataset) else None, **counts)

    def any_of(self, *outcomes: str) -> bool:
        """Whether a value had one of these outcomes."""
        return any(self.counts[outcome] for outcome in outcomes)

    def _is_new(self, dataset: Dataset) -> bool:
        if self.has_news or self.any_of("added", "changed", "confirmed", "withdrawn"):
            return True
        if self.any_of("rejected") and dataset.value("loads.rejected_anew", load_id=self.id):
            return True
        return self.any_of("outdated", "contradicted", "missing") and bool(
            dataset.value("loads.set_aside_anew", load_id=self.id)
        )
