"""`tdb demo`."""

import typer

import tdb
from tdb.cli.options import Db
from tdb.cli.output import print_rows
from tdb.cli.search import print_sources

_NEXT = """\
Try next:
  tdb show truths {name}
  tdb sql "SELECT object, attribute, value FROM tdb.truths WHERE dataset = '{name}'"
  tdb sql "SELECT rank, source_title FROM tdb.find_sources('storm at Gull Rock', 3, '{name}')"
  tdb report {name} -o report.html"""

commands = typer.Typer()


@commands.command()
def demo(db: Db = None) -> None:
    """Run both jobs on small invented examples."""
    from tdb.cli.explanations import print_explanation
    from tdb.examples import CLAIM, NAME, OBJECT

    found = tdb.demo(db=db)
    print("\n1. Five invented sources disagree about lighthouses. Whom can I trust?\n")
    print_rows(found.reliability.without("low", "high", "last_seen"))
    print()
    print_explanation(OBJECT, found.explanation)
    print(f"2. Which sources of an invented wiki could check this?\n   {CLAIM}.\n")
    print_sources(found.sources, with_claims=False)
    print(_NEXT.format(name=NAME))
