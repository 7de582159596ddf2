"""{{convert}} shows a quantity in both systems, rounded as Wikipedia rounds it."""

import pytest

from tdb.loaders.wikitext import extract


@pytest.mark.parametrize(
    ("template", "text"),
    [
        ("convert|2341|mi|km", "2,341 miles (3,767 km)"),
        ("convert|2300|mi|km", "2,300 miles (3,700 km)"),
        ("convert|1|km", "1 kilometre (0.62 mi)"),
        ("convert|8848|m|ft", "8,848 metres (29,029 ft)"),
        ("convert|100|m|ft|sp=us", "100 meters (330 ft)"),
        ("convert|10|mi|adj=on", "10-mile (16 km)"),
        ("convert|12|km|mi|3", "12 kilometres (7.456 mi)"),
        ("convert|1234|km|mi|sigfig=2", "1,234 kilometres (770 mi)"),
        ("convert|5|to|7|km|mi|abbr=on", "5 to 7 km (3.1 to 4.3 mi)"),
        ("convert|6|ft|2|in", "6 feet 2 inches (1.88 m)"),
        ("cvt|6|ft|2|in|cm", "6 ft 2 in (188 cm)"),
        ("cvt|1.83|m|ftin", "1.83 m (6 ft 0 in)"),
        ("height|ft=5|in=11", "5 ft 11 in (1.80 m)"),
        ("convert|-40.5|C|F", "-40.5 °C (−40.9 °F)"),
        ("convert|32|F", "32 °F (0 °C)"),
        ("cvt|20|kn", "20 kn (37 km/h; 23 mph)"),
        ("convert|3|e6acre|km2", "3 million acres (12,000 km2)"),
        ("cvt|60|mph|km/h|order=flip", "97 km/h (60 mph)"),
        ("cvt|60|mph|km/h|disp=output only", "97 km/h"),
        # What cannot be converted stays as it was given.
        ("convert|3|furlong|m", "3 furlong"),
        ("cvt|3|kg|m", "3 kg"),
        ("cvt|2+1/2|in|mm", "2+1/2 in"),
    ],
)
def test_a_quantity(template, text):
    assert extract("Title", f"{{{{{template}}}}}").text == text
