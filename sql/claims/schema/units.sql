-- The units that a number may have. A measure is `number * factor + zero` in its base unit.
-- tests/units.py writes this file from the definitions of pint, a units library.
CREATE OR REPLACE VIEW tdb_truth.units (symbol, base, factor, zero, exactly, in_any_case) AS
SELECT symbol, base, factor, zero, exactly::text[], in_any_case::text[]
FROM (
    VALUES
    ('m', 'm', 1, 0, '{m}', '{meter,meters,metre,metres}'),
    ('km', 'm', 1000, 0, '{}', '{kilometer,kilometers,kilometre,kilometres,km}'),
    ('cm', 'm', 0.01, 0, '{}', '{centimeter,centimeters,centimetre,centimetres,cm}'),
    ('mm', 'm', 0.001, 0, '{}', '{millimeter,millimeters,millimetre,millimetres,mm}'),
    ('μm', 'm', 0.000001, 0, '{}', '{micrometer,micrometers,micrometre,micrometres,μm}'),
    ('nm', 'm', 0.000000001, 0, '{}', '{nanometer,nanometers,nanometre,nanometres,nm}'),
    ('in', 'm', 0.0254, 0, '{}', '{in,inch,inches}'),
    ('ft', 'm', 0.3048, 0, '{}', '{feet,foot,ft}'),
    ('yd', 'm', 0.9144, 0, '{}', '{yard,yards,yd,yds}'),
    ('mi', 'm', 1609.344, 0, '{}', '{mi,mile,miles}'),
    ('nmi', 'm', 1852, 0, '{}', '{nautical mile,nautical miles,nmi}'),
    ('m2', 'm2', 1, 0, '{}', '{m2,sq m,sqm,square meter,square meters,square metre,square metres}'),
    (
        'km2', 'm2', 1000000, 0, '{}',
        '{km2,sq km,sqkm,square kilometer,square kilometers,square kilometre,square kilometres}'
    ),
    (
        'cm2', 'm2', 0.0001, 0, '{}',
        '{cm2,square centimeter,square centimeters,square centimetre,square centimetres}'
    ),
    ('ft2', 'm2', 0.09290304, 0, '{}', '{ft2,sq ft,sqft,square feet,square foot}'),
    ('mi2', 'm2', 2589988.110336, 0, '{}', '{mi2,sq mi,square mile,square miles}'),
    ('ha', 'm2', 10000, 0, '{}', '{ha,hectare,hectares}'),
    ('acre', 'm2', 4046.872609874252006569, 0, '{}', '{acre,acres}'),
    ('L', 'L', 1, 0, '{L,l}', '{liter,liters,litre,litres}'),
    ('mL', 'L', 0.001, 0, '{}', '{milliliter,milliliters,millilitre,millilitres,ml}'),
    ('cL', 'L', 0.01, 0, '{}', '{centiliter,centiliters,centilitre,centilitres,cl}'),
    ('dL', 'L', 0.1, 0, '{}', '{deciliter,deciliters,decilitre,decilitres,dl}'),
    ('m3', 'L', 1000, 0, '{}', '{cubic meter,cubic meters,cubic metre,cubic metres,m3}'),
    (
        'cm3', 'L', 0.001, 0, '{}',
        '{cc,cm3,cubic centimeter,cubic centimeters,cubic centimetre,cubic centimetres}'
    ),
    ('ft3', 'L', 28.316846592, 0, '{}', '{cu ft,cubic foot,ft3}'),
    ('gal', 'L', 3.785411784, 0, '{}', '{gal,gallon,gallons}'),
    ('floz', 'L', 0.0295735295625, 0, '{}', '{fl oz,floz,fluid ounce,fluid ounces}'),
    ('kg', 'kg', 1, 0, '{}', '{kg,kgs,kilogram,kilograms}'),
    ('g', 'kg', 0.001, 0, '{g}', '{gram,grams}'),
    ('mg', 'kg', 0.000001, 0, '{}', '{mg,milligram,milligrams}'),
    ('μg', 'kg', 0.000000001, 0, '{}', '{mcg,microgram,micrograms,μg}'),
    ('t', 'kg', 1000, 0, '{t}', '{metric ton,metric tons,tonne,tonnes}'),
    ('lb', 'kg', 0.45359237, 0, '{}', '{lb,lbs,pound,pounds}'),
    ('oz', 'kg', 0.028349523125, 0, '{}', '{ounce,ounces,oz}'),
    ('s', 's', 1, 0, '{s}', '{sec,second,seconds,secs}'),
    ('ms', 's', 0.001, 0, '{}', '{millisecond,milliseconds,ms}'),
    ('μs', 's', 0.000001, 0, '{}', '{microsecond,microseconds,μs}'),
    ('ns', 's', 0.000000001, 0, '{}', '{nanosecond,nanoseconds,ns}'),
    ('min', 's', 60, 0, '{}', '{min,mins,minute,minutes}'),
    ('h', 's', 3600, 0, '{h}', '{hour,hours,hr,hrs}'),
    ('day', 's', 86400, 0, '{}', '{day,days}'),
    ('week', 's', 604800, 0, '{}', '{week,weeks}'),
    ('month', 's', 2629800, 0, '{}', '{month,months}'),
    ('year', 's', 31557600, 0, '{}', '{year,years,yr,yrs}'),
    (
        'm/s', 'm/s', 1, 0, '{}',
        '{m/s,meter per second,meters per second,metre per second,metres per second}'
    ),
    (
        'km/h', 'm/s', 0.2777777777777777777778, 0, '{}',
        '{kilometer per hour,kilometers per hour,kilometre per hour,kilometres per hour,km/h,kph}'
    ),
    ('mph', 'm/s', 0.44704, 0, '{}', '{mile per hour,miles per hour,mph}'),
    ('knot', 'm/s', 0.5144444444444444444444, 0, '{}', '{kn,knot,knots}'),
    ('K', 'K', 1, 0, '{K}', '{kelvin,kelvins}'),
    ('°C', 'K', 1, 273.15, '{C}', '{celsius,degc,degree celsius,degrees celsius,°c}'),
    (
        '°F', 'K', 0.5555555555555555555556, 255.3722222222222222222, '{F}',
        '{degf,degree fahrenheit,degrees fahrenheit,fahrenheit,°f}'
    ),
    ('Pa', 'Pa', 1, 0, '{}', '{pa,pascal,pascals}'),
    ('hPa', 'Pa', 100, 0, '{}', '{hectopascal,hectopascals,hpa}'),
    ('kPa', 'Pa', 1000, 0, '{}', '{kilopascal,kilopascals,kpa}'),
    ('MPa', 'Pa', 1000000, 0, '{}', '{megapascal,megapascals,mpa}'),
    ('bar', 'Pa', 100000, 0, '{}', '{bar,bars}'),
    ('mbar', 'Pa', 100, 0, '{}', '{mbar,millibar,millibars}'),
    (
        'psi', 'Pa', 6894.757293168361336723, 0, '{}',
        '{pound force per square inch,pound forces per square inch,psi}'
    ),
    ('atm', 'Pa', 101325, 0, '{}', '{atm,standard atmosphere,standard atmospheres}'),
    (
        'mmHg', 'Pa', 133.322387415, 0, '{}',
        '{millimeter hg,millimeter hgs,millimetre hg,millimetre hgs,mmhg}'
    ),
    ('inHg', 'Pa', 3386.388640341, 0, '{}', '{inch hg,inch hgs,inhg}'),
    ('J', 'J', 1, 0, '{J}', '{joule,joules}'),
    ('kJ', 'J', 1000, 0, '{}', '{kilojoule,kilojoules,kj}'),
    ('MJ', 'J', 1000000, 0, '{}', '{megajoule,megajoules,mj}'),
    ('kcal', 'J', 4184, 0, '{}', '{kcal,kilocalorie,kilocalories}'),
    ('Wh', 'J', 3600, 0, '{}', '{watt hour,watt hours,wh}'),
    ('kWh', 'J', 3600000, 0, '{}', '{kilowatt hour,kilowatt hours,kwh}'),
    ('MWh', 'J', 3600000000, 0, '{}', '{megawatt hour,megawatt hours,mwh}'),
    ('GWh', 'J', 3600000000000, 0, '{}', '{gigawatt hour,gigawatt hours,gwh}'),
    ('W', 'W', 1, 0, '{W}', '{watt,watts}'),
    ('mW', 'W', 0.001, 0, '{mW}', '{milliwatt,milliwatts}'),
    ('kW', 'W', 1000, 0, '{}', '{kilowatt,kilowatts,kw}'),
    ('MW', 'W', 1000000, 0, '{MW}', '{megawatt,megawatts}'),
    ('GW', 'W', 1000000000, 0, '{}', '{gigawatt,gigawatts,gw}'),
    ('hp', 'W', 745.69987158227022, 0, '{}', '{horsepower,horsepowers,hp}'),
    ('V', 'V', 1, 0, '{V}', '{volt,volts}'),
    ('mV', 'V', 0.001, 0, '{}', '{millivolt,millivolts,mv}'),
    ('kV', 'V', 1000, 0, '{}', '{kilovolt,kilovolts,kv}'),
    ('Ah', 'Ah', 1, 0, '{}', '{ah,ampere hour,ampere hours}'),
    ('mAh', 'Ah', 0.001, 0, '{}', '{mah,milliampere hour,milliampere hours}'),
    ('Hz', 'Hz', 1, 0, '{}', '{hertz,hz}'),
    ('kHz', 'Hz', 1000, 0, '{}', '{khz,kilohertz}'),
    ('MHz', 'Hz', 1000000, 0, '{}', '{megahertz,mhz}'),
    ('GHz', 'Hz', 1000000000, 0, '{}', '{ghz,gigahertz}'),
    ('byte', 'byte', 1, 0, '{}', '{byte,bytes}'),
    ('kB', 'byte', 1000, 0, '{}', '{kb,kilobyte,kilobytes}'),
    ('MB', 'byte', 1000000, 0, '{}', '{mb,megabyte,megabytes}'),
    ('GB', 'byte', 1000000000, 0, '{}', '{gb,gigabyte,gigabytes}'),
    ('TB', 'byte', 1000000000000, 0, '{}', '{tb,terabyte,terabytes}'),
    ('KiB', 'byte', 1024, 0, '{}', '{kib,kibibyte,kibibytes}'),
    ('MiB', 'byte', 1048576, 0, '{}', '{mebibyte,mebibytes,mib}'),
    ('GiB', 'byte', 1073741824, 0, '{}', '{gib,gibibyte,gibibytes}'),
    ('TiB', 'byte', 1099511627776, 0, '{}', '{tebibyte,tebibytes,tib}')
) AS listed (symbol, base, factor, zero, exactly, in_any_case);
