"""What {{convert}} shows: a quantity, and the same in other units, rounded as Wikipedia does."""

import re
import tomllib
from collections.abc import Callable
from math import floor, log10
from pathlib import Path
from typing import Any, NamedTuple

_AMOUNT = re.compile(r"[-−+]?(?=\.?[0-9])([0-9,]{0,20})(?:\.([0-9]{1,20}))?")
_PLACES = re.compile("-?[0-9]")
_MULTIPLES = {"e3": 1e3, "e6": 1e6, "e9": 1e9}


class Unit(NamedTuple):
    """A row of units.toml. A multiple such as e6 may stand before its code, as in e6acre."""

    code: str
    kind: str
    size: float
    default: str
    names: str
    zero: float = 0
    multiple: str = ""


class Amount(NamedTuple):
    """A number, and the decimal places that it was written with. 1,200 has -2."""

    value: float
    places: int


def _read_units() -> dict[str, Unit]:
    kinds = tomllib.loads(Path(__file__).with_name("units.toml").read_text("utf-8"))
    spellings = kinds.pop("spellings")
    units = {code: Unit(code, kind, *row) for kind in kinds for code, row in kinds[kind].items()}
    units |= {spelling: units[code] for spelling, code in spellings.items()}
    return units | {
        multiple + code: unit._replace(size=unit.size * factor, multiple=multiple)
        for code, unit in units.items()
        for multiple, factor in _MULTIPLES.items()
    }


_UNITS = _read_units()


class Quantities:
    """How one wiki writes quantities. Only English has names for the units."""

    def __init__(self, data: dict[str, Any], number: Callable[[str], str], english: bool) -> None:
        self._symbols, self._ranges = data["units"], data["ranges"]
        self._number, self._english = number, english

    def words(self, arguments: list[str], options: dict[str, str]) -> str:
        """ "5", "to", "7", "km" is "5 to 7 kilometres (3.1 to 4.3 mi)"."""
        first, *rest = arguments[:12] or [""]
        numbers, joints = [first], [""]
        while len(rest) > 1 and rest[0] in self._ranges:
            numbers, joints, rest = [*numbers, rest[1]], [*joints, self._ranges[rest[0]]], rest[2:]
        code, *rest = rest or [""]
        given = "".join(map(str.__add__, joints, map(self._number, numbers)))
        if not (unit := _UNITS.get(code)):
            return f"{given} {self._symbols.get(code, code)}".strip()
        given = self._with_unit(given, unit, options)
        amounts = list(map(_amount, numbers))
        # A second number with a unit of its own continues the first, as in 6 ft 2 in.
        if len(rest) > 1 and (part := _amount(rest[0])) and (small := _UNITS.get(rest[1])):
            given += " " + self._with_unit(self._number(rest[0]), small, options)
            whole = amounts[0] and amounts[0].value * unit.size / small.size + part.value
            amounts = [None if whole is None else Amount(whole, max(part.places, 0))]
            unit, rest = small._replace(default=unit.default), rest[2:]
        if None in amounts:
            return given
        others = self._converted([*filter(None, amounts)], joints, unit, rest, options)
        shown = options.get("order") or options.get("disp", "")
        if not others:
            return given
        if shown.startswith("out"):
            return others
        return f"{others} ({given})" if shown == "flip" else f"{given} ({others})"

    def _converted(
        self,
        amounts: list[Amount],
        joints: list[str],
        unit: Unit,
        rest: list[str],
        options: dict[str, str],
    ) -> str:
        """`rest` has the units to convert to, or the decimal places, or both."""
        asked = next((int(each) for each in rest[:2] if _PLACES.fullmatch(each)), None)
        codes = rest[0] if rest and not _PLACES.fullmatch(rest[0]) else unit.default
        texts = []
        for code in codes.split():
            if code == "ftin" and unit.kind == "length":
                inches = (divmod(round(_to(a.value, unit, _UNITS["in"])), 12) for a in amounts)
                numbers = (f"{feet} ft {more} in" for feet, more in inches)
                texts.append("".join(map(str.__add__, joints, numbers)))
            elif (other := _UNITS.get(code)) and other.kind == unit.kind:
                places = asked
                if places is None:
                    places = max(_places(a, unit, other, options.get("sigfig")) for a in amounts)
                values = (round(_to(a.value, unit, other), places) + 0.0 for a in amounts)
                written = (f"{value:.{max(places, 0)}f}".replace("-", "−") for value in values)
                text = "".join(map(str.__add__, joints, map(self._number, written)))
                texts.append(self._with_unit(text, other, {"abbr": "on"}))
        return "; ".join(texts)

    def _with_unit(self, number: str, unit: Unit, options: dict[str, str]) -> str:
        number += f" {self._symbols[unit.multiple]}" if unit.multiple else ""
        # The acre has no symbol.
        if not self._english or (options.get("abbr") in ("on", "in") and unit.code != "acre"):
            return f"{number} {self._symbols.get(unit.code, unit.code)}".replace(" /", "/")
        singular, _, plural = unit.names.partition("|")
        if options.get("adj", options.get("sing")) in ("on", "mid") and not unit.zero:
            name = "-" + singular.replace(" ", "-")
        else:
            name = " " + (singular if number == "1" else plural or singular + "s")
        american = options.get("sp") == "us"
        return number + (name.replace("etre", "eter").replace("itre", "iter") if american else name)


def _amount(text: str) -> Amount | None:
    if not (found := _AMOUNT.fullmatch(text)):
        return None
    whole, fraction = found[1].replace(",", ""), found[2] or ""
    places = len(fraction) or len(whole.rstrip("0") or whole) - len(whole)
    return Amount(float(text.replace(",", "").replace("−", "-")), places)


def _to(value: float, unit: Unit, other: Unit) -> float:
    return (value - unit.zero) * unit.size / other.size + other.zero


def _places(amount: Amount, unit: Unit, other: Unit, figures: str | None) -> int:
    """A result is about as precise as the amount, and has at least two significant figures."""
    result = abs(_to(amount.value, unit, other))
    if figures and figures in "123456789" and result:
        return int(figures[0]) - 1 - floor(log10(result))
    if unit.kind == "temperature":
        kelvins = abs(_to(amount.value, unit, _UNITS["K"]))
        return max(amount.places, 2 - floor(log10(kelvins or 1)))
    if not result:
        return 0
    if other.code in ("ft", "lb") and not other.multiple and amount.value.is_integer():
        gain = -log10(unit.size)  # These get as many places as metres or kilograms would.
    elif unit.code == "in" and unit.default == "m":
        gain = log10(other.size) + 2  # Feet and inches give whole centimetres.
    else:
        gain = log10(other.size / unit.size)
    return max(floor(amount.places + gain + log10(2)), 1 - floor(log10(result)))
