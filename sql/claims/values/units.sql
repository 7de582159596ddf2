-- The units that a number may have. Most of a units library's thousands would read product codes
-- as measures, so only common ones are here. A test checks their sizes against the library pint.

-- A measure is `number * factor + zero` in its base unit. A unit's spellings are its symbol, its
-- names with their plurals, and the others listed. Each prefix makes another unit.
CREATE OR REPLACE VIEW tdb_truth.units (symbol, base, factor, zero, spellings) AS
WITH listed (symbol, base, factor, prefixes, names, others) AS (
    VALUES
        ('m', 'm', 1, 'kcmμn', 'meter metre', ''),
        ('in', 'm', 0.0254, '', '', 'inch inches " '''''),
        ('ft', 'm', 0.3048, '', '', 'foot feet '''), ('yd', 'm', 0.9144, '', 'yard yd', ''),
        ('mi', 'm', 1609.344, '', 'mile', ''), ('nmi', 'm', 1852, '', 'nauticalmile', 'NM'),
        ('m2', 'm2', 1, '', 'squaremeter squaremetre', 'sqm'), ('cm2', 'm2', 1e-4, '', '', 'sqcm'),
        ('km2', 'm2', 1e6, '', 'squarekilometer squarekilometre', 'sqkm'),
        ('ft2', 'm2', 0.09290304, '', '', 'sqft squarefoot squarefeet'),
        ('mi2', 'm2', 2589988.110336, '', 'squaremile', 'sqmi'),
        ('ha', 'm2', 1e4, '', 'hectare', ''), ('acre', 'm2', 4046.8564224, '', 'acre', ''),
        ('L', 'L', 1, 'dcmμ', 'liter litre', 'l'), ('cm3', 'L', 0.001, '', '', 'cc'),
        ('m3', 'L', 1000, '', 'cubicmeter cubicmetre', ''),
        ('ft3', 'L', 28.316846592, '', '', 'cuft cubicfoot cubicfeet'),
        ('gal', 'L', 3.785411784, '', 'gallon', ''), ('qt', 'L', 0.946352946, '', 'quart', ''),
        ('floz', 'L', 0.0295735295625, '', 'fluidounce', ''),
        ('g', 'kg', 0.001, 'kmμnp', 'gram', ''), ('t', 'kg', 1000, '', 'tonne metricton', ''),
        ('lb', 'kg', 0.45359237, '', 'pound lb', ''), ('stone', 'kg', 6.35029318, '', '', ''),
        ('oz', 'kg', 0.028349523125, '', 'ounce', ''), ('Da', 'Da', 1, 'k', 'dalton', ''),
        ('s', 's', 1, 'mμn', 'second sec', ''), ('min', 's', 60, '', 'minute min', ''),
        ('h', 's', 3600, '', 'hour hr', ''), ('day', 's', 86400, '', 'day', ''),
        ('week', 's', 604800, '', 'week', ''), ('month', 's', 2629800, '', 'month', ''),
        ('year', 's', 31557600, '', 'year yr', ''), ('rpm', 'rpm', 1, '', '', ''),
        ('m/s', 'm/s', 1, 'k', '', ''), ('mph', 'm/s', 0.44704, '', '', 'milesperhour'),
        ('km/h', 'm/s', 0.2777777777777777777778, '', '', 'kph kmh'),
        ('knot', 'm/s', 0.5144444444444444444444, '', 'knot', 'kn'),
        ('K', 'K', 1, '', 'kelvin', ''), ('°C', 'K', 1, '', '', 'C degC celsius degreesCelsius'),
        ('°F', 'K', 0.5555555555555555555556, '', '', 'F degF fahrenheit degreesFahrenheit'),
        ('Pa', 'Pa', 1, 'Mkhm', 'pascal', ''), ('bar', 'Pa', 1e5, 'm', 'bar', ''),
        ('psi', 'Pa', 6894.757293168361336723, '', '', ''), ('atm', 'Pa', 101325, '', '', ''),
        ('mmHg', 'Pa', 133.322387415, '', '', ''), ('inHg', 'Pa', 3386.388640341, '', '', ''),
        ('J', 'J', 1, 'Mkm', 'joule', ''), ('kcal', 'J', 4184, '', 'kilocalorie', ''),
        ('Wh', 'J', 3600, 'TGMkm', 'watthour', ''), ('W', 'W', 1, 'GMkm', 'watt', ''),
        ('hp', 'W', 745.69987158227022, '', '', 'horsepower'), ('V', 'V', 1, 'Mkm', 'volt', ''),
        ('A', 'A', 1, 'Mkmμ', 'amp ampere', ''), ('Ah', 'Ah', 1, 'm', '', ''),
        ('S', 'S', 1, 'mμn', '', ''), ('Hz', 'Hz', 1, 'GMkm', 'hertz', ''),
        ('N', 'N', 1, 'k', 'newton', ''), ('Nm', 'Nm', 1, '', '', ''),
        ('Ω', 'Ω', 1, 'Mkm', 'ohm', ''),
        ('g/L', 'g/L', 1, 'mμn', '', ''), ('g/dL', 'g/L', 10, 'mμn', '', ''),
        ('g/mL', 'g/L', 1000, 'mμnp', '', ''), ('mol/L', 'mol/L', 1, 'mμnp', '', ''),
        ('M', 'mol/L', 1, 'mμnp', '', ''), ('B', 'byte', 1, 'TGMk', 'byte', ''),
        ('KiB', 'byte', 1024, '', '', ''), ('MiB', 'byte', 1048576, '', '', ''),
        ('GiB', 'byte', 1073741824, '', '', ''), ('TiB', 'byte', 1099511627776, '', '', ''),
        ('bit', 'byte', 0.125, 'TGMk', 'bit', ''), ('bit/s', 'bit/s', 1, 'GMk', '', '')
),

prefixes (prefix, word, multiple) AS (
    VALUES
        ('', '', 1), ('T', 'tera', 1e12), ('G', 'giga', 1e9), ('M', 'mega', 1e6),
        ('k', 'kilo', 1e3), ('h', 'hecto', 100), ('d', 'deci', 0.1), ('c', 'centi', 0.01),
        ('m', 'milli', 1e-3), ('μ', 'micro', 1e-6), ('n', 'nano', 1e-9), ('p', 'pico', 1e-12)
),

-- These include what careless capitals most likely mean, where two units differ only in case.
also_written (symbol, spellings) AS (
    VALUES
        ('kg', 'kgs'), ('μg', 'mcg'), ('mm', 'MM'), ('ms', 'MS'), ('mV', 'mv'),
        ('MPa', 'MPA Mpa mpa'), ('MWh', 'MWH Mwh'), ('MHz', 'MHZ Mhz mhz'), ('kB', 'KB kb'),
        ('MB', 'mb'), ('GB', 'gb'), ('TB', 'tb'), ('kbit', 'Kb'), ('Mbit', 'Mb'), ('Gbit', 'Gb'),
        ('Tbit', 'Tb'), ('kbit/s', 'kbps Kbps'), ('Mbit/s', 'Mbps mbps'), ('Gbit/s', 'Gbps gbps')
)

SELECT
    prefix || listed.symbol,
    base,
    trim_scale(factor * multiple),
    CASE listed.symbol WHEN '°C' THEN 273.15 WHEN '°F' THEN 255.3722222222222222222 ELSE 0 END,
    ARRAY[prefix || listed.symbol, replace(prefix, 'μ', 'u') || listed.symbol]
    || string_to_array(regexp_replace(names, '\w+', word || '\& ' || word || '\&s', 'g'), ' ')
    || string_to_array(CASE prefix WHEN '' THEN others ELSE spellings END, ' ')
FROM listed
INNER JOIN prefixes ON strpos(prefixes, prefix) > 0
LEFT JOIN also_written ON also_written.symbol = prefix || listed.symbol;

-- The units by their spellings, or by those in lower case that can mean only one. A lone letter has
-- to be exact: 5G is not five grams. As a constant of a plan, this spares a query for each measure.
CREATE OR REPLACE FUNCTION tdb_truth.units_by_spelling(in_any_case boolean) RETURNS jsonb
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT jsonb_object_agg(written, meanings -> 0)
    FROM (
        SELECT
            CASE WHEN in_any_case THEN lower(spelling COLLATE "C") ELSE spelling END AS written,
            jsonb_agg(jsonb_build_object(
                'symbol', symbol, 'base', base, 'factor', factor, 'zero', zero
            )) AS meanings
        FROM tdb_truth.units, unnest(spellings) AS spelling
        WHERE NOT in_any_case OR (length(spelling) > 1 AND spelling NOT SIMILAR TO '_bps|pM')
        GROUP BY 1 HAVING min(symbol) = max(symbol)
    ) AS spelled
$$;

-- The symbol, base, factor and zero of the unit that a spelling names.
CREATE OR REPLACE FUNCTION tdb_truth.find_unit(spelling text) RETURNS jsonb
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
BEGIN
    spelling := replace(replace(spelling, ' ', ''), '.', '');
    IF octet_length(spelling) > length(spelling) THEN
        spelling := normalize(translate(spelling, 'º’′”″·', '°''''""'), nfkc);
    END IF;
    RETURN coalesce(
        tdb_truth.units_by_spelling(FALSE) -> spelling,
        tdb_truth.units_by_spelling(TRUE) -> lower(spelling COLLATE "C")
    );
END
$$;

-- Any other word, such as IU/L or pallets, is a unit that converts to no other. Its case counts
-- where it is mixed, as in mU/L.
CREATE OR REPLACE FUNCTION tdb_truth.own_unit(word text) RETURNS jsonb
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN word COLLATE "C" ~ '^[A-Za-zµμ][A-Za-z\dµμ²³/]+$' AND lower(word) NOT IN ('am', 'pm')
        THEN jsonb_build_object('symbol', word, 'factor', 1, 'zero', 0, 'base', CASE
            WHEN word COLLATE "C" ~ '[a-zµμ][A-Z]|[A-Z]{2}[a-z]' THEN translate(word, 'µμ', 'uu')
            ELSE lower(word COLLATE "C")
        END)
END;

-- The unit in brackets at the end of a column's name, as in Weight (kg), and the rest of the name.
-- A lone capital, as in Sales (M) or Price (A), more often means something else.
CREATE OR REPLACE FUNCTION tdb_truth.unit_in_name(name text)
RETURNS TABLE (stem text, symbol text, base text)
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE ROWS 1 AS $$
    SELECT part[1], unit ->> 'symbol', unit ->> 'base'
    FROM regexp_match(normalize(name, nfkc), '^(.*)[(\[](?:in )?([^][()]+)[)\]]\s*$') AS part,
        tdb_truth.find_unit(part[2]) AS unit
    WHERE unit IS NOT NULL AND part[2] NOT IN ('A', 'B', 'M', 'S')
$$;
