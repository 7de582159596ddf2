"""Work out which of two subjects is the older, the larger or the taller, from their infoboxes."""

import re
from typing import NamedTuple

from tdb.checking.figures import Figure


class Scale(NamedTuple):
    asked_by: str  # A pattern for the claim.
    field: str  # A pattern for the start of an infobox's line.
    kind: str  # That of its figure.
    conclusion: str


_SCALES = (
    Scale(
        r"died (?:before|after|earlier|later)|outlived", "Death date|Died", "date",
        "{less} died before {more}, and {more} outlived {less}.",
    ),
    Scale(
        r"(?:older|younger) than|born (?:before|after|earlier|later)", "Birth date|Born", "date",
        "{less} was born before {more}, so {less} is older and {more} is younger.",
    ),
    Scale(
        r"(?:older|younger|newer) than|(?:formed|founded|established) (?:before|after)",
        "Founded|Foundation|Formed|Established|Years active", "date",
        "{less} was founded before {more}, so {less} is older.",
    ),
    Scale(
        r"(?:people|inhabitants|residents|population|populous) than",
        "Population(?: total| estimate| census)?", "number",
        "{more} has more inhabitants than {less}.",
    ),
    Scale(
        r"(?:larger|bigger|smaller)(?: in area)? than", r"Area(?: total)?(?: km2| sq mi)?", "m2",
        "{more} is larger than {less}.",
    ),
    Scale(r"(?:taller|shorter) than", r"Height(?: \w+)?", "m", "{more} is taller than {less}."),
    Scale(r"(?:longer|shorter) than", r"Length(?: \w+)?", "m", "{more} is longer than {less}."),
    Scale(r"(?:higher|lower) than", r"Elevation(?: \w+)?", "m", "{more} is higher than {less}."),
)  # fmt: skip


def scales(claim: str) -> list[Scale]:
    """Those that the claim may compare on."""
    return [scale for scale in _SCALES if re.search(scale.asked_by, claim)]


def conclusion(scale: Scale, figures: dict[str, list[Figure]]) -> str | None:
    """What follows from the figures in two subjects' fields, which are given by subject."""
    values = sorted(
        (each.low, each.high, name)
        for name, found in figures.items()
        for each in [each for each in found if each.kind == scale.kind][:1]
    )
    if len(values) != 2 or values[0][1] >= values[1][0]:
        return None
    return scale.conclusion.format(less=values[0][2], more=values[1][2])
