"""Write sql/claims/values/units.sql from pint: `python tests/units.py`.

The choice of units and spellings is tdb's, since most of pint's thousands would read a product
code as a measure. Their sizes are pint's.
"""

from collections import Counter
from decimal import Context, Decimal
from pathlib import Path
from textwrap import indent

import pint

FILE = Path(__file__).parents[1] / "sql/claims/values/units.sql"

# Each dimension starts with its base unit. A unit is its symbol, then its other spellings. Pint's
# name for it, the plural and the British spelling are added. A spelling that differs only in
# case from another unit's has to be written exactly.
DIMENSIONS = [
    "m; km; cm; mm; μm; nm; in; ft, feet; yd, yds; mi; nmi, NM",
    "m2, sq m, sqm; km2, sq km, sqkm; cm2; ft2, sq ft, sqft, square feet; mi2, sq mi; ha; acre",
    "L, l; mL; cL; dL; m3; cm3, cc; ft3, cu ft; gal; floz, fl oz",
    "kg, kgs; g; mg; μg, mcg; t, tonne, tonnes; lb, lbs; oz",
    "s, sec, secs; ms; μs; ns; min, mins; h, hr, hrs; day; week; month; year, yr, yrs",
    "m/s; km/h, kph; mph; knot, kn",
    "K; °C, C, degC, celsius; °F, F, degF, fahrenheit",
    "Pa; hPa; mPa; kPa; MPa, Mpa, MPA, mpa; bar; mbar; psi; atm; mmHg; inHg",
    "J; mJ; kJ; MJ; kcal; Wh; mWh; kWh; MWh, Mwh, MWH; GWh",
    "W; mW; kW; MW; GW; hp",
    "V; mV, mv; kV; MV",
    "N; kN",
    "g/L; mg/L; μg/L, ug/L; ng/L; g/dL; mg/dL; μg/dL, ug/dL; mg/mL; μg/mL, ug/mL; ng/mL; pg/mL",
    "mol/L; mmol/L; μmol/L, umol/L; nmol/L; pmol/L",
    "Ah; mAh",
    "Hz; mHz; kHz; MHz, Mhz, MHZ, mhz; GHz",
    "byte; kB, KB; MB; GB; TB; KiB; MiB; GiB; TiB",
]
HEADER = """\
-- The units that a number may have. A measure is `number * factor + zero` in its base unit.
-- tests/units.py writes this file from the definitions of pint, a units library.
CREATE OR REPLACE VIEW tdb_truth.units (symbol, base, factor, zero, exactly, in_any_case) AS
SELECT symbol, base, factor, zero, exactly::text[], in_any_case::text[]
FROM (
    VALUES
"""
FOOTER = "\n) AS listed (symbol, base, factor, zero, exactly, in_any_case);\n"


def definition():
    registry = pint.UnitRegistry(non_int_type=Decimal)

    def unit(symbol):
        return registry.Unit(symbol.replace("2", "**2").replace("3", "**3"))

    def names(symbol):
        if symbol.endswith("L") and "/" in symbol:
            return set()  # Nobody spells a concentration out.
        name = str(unit(symbol)).replace("_", " ").replace(" / ", " per ")
        for power, word in ((" ** 2", "square "), (" ** 3", "cubic ")):
            name = word + name.removesuffix(power) if name.endswith(power) else name
        if name.startswith("degree "):
            return {name, name.replace("degree", "degrees")}
        head, per, tail = name.partition(" per ")
        plural = head + ("es" if head.endswith("ch") else "" if head.endswith(("z", "ot")) else "s")
        both = {name, plural + per + tail, *(["knots"] if name == "knot" else [])}
        return both | {n.replace("meter", "metre").replace("liter", "litre") for n in both}

    def decimal(number):
        return format(Decimal(number).normalize(Context(prec=22)), "f")

    units = []
    for dimension in DIMENSIONS:
        listed = [entry.split(", ") for entry in dimension.split("; ")]
        units += [(given[0], listed[0][0], {*given, *names(given[0])}) for given in listed]
    meanings = Counter(low for *_, spellings in units for low in {s.lower() for s in spellings})

    rows = []
    for symbol, base, spellings in units:
        zero, one = (registry.Quantity(Decimal(n), unit(symbol)).m_as(unit(base)) for n in (0, 1))
        exactly = {s for s in spellings if len(s) == 1 or meanings[s.lower()] > 1}
        in_any_case = {s.lower() for s in spellings - exactly}
        sizes = f"'{symbol}', '{base}', {decimal(one - zero)}, {decimal(zero)}"
        first, second = (f"'{{{','.join(sorted(group))}}}'" for group in (exactly, in_any_case))
        row = f"({sizes}, {first}, {second})"
        if len(row) > 91:  # SQL joins two literals that only a line break separates.
            second = second if len(second) < 89 else second.replace(",", ",'\n    '", 1)
            row = f"(\n    {sizes}, {first},\n    {second}\n)"
        rows.append(row)
    return HEADER + indent(",\n".join(rows), " " * 8) + FOOTER


if __name__ == "__main__":
    FILE.write_text(definition(), encoding="utf-8")
