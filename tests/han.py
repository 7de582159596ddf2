"""Write sql/search/index/han.sql from OpenCC: `pip install opencc`, then `python tests/han.py`."""

from pathlib import Path
from textwrap import wrap

from opencc import OpenCC

FILE = Path(__file__).parents[1] / "sql/search/index/han.sql"
CHARACTERS = [chr(code) for code in range(0x3400, 0xA000)]

TEMPLATE = """\
-- Chinese is written in traditional and in simplified characters, and one article often has both.
-- tests/han.py writes this file. The pairs are from OpenCC's dictionaries (Apache-2.0).

-- Text with each traditional character replaced by its simplified form.
CREATE OR REPLACE FUNCTION tdb_wiki.simplified(words text) RETURNS text
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE
SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    RETURN (
        SELECT string_agg(coalesce(forms ->> letter, letter), '' ORDER BY n)
        FROM string_to_table(words, NULL) WITH ORDINALITY AS letters (letter, n), jsonb_object(
            string_to_array(
{pairs},
                NULL
            )
        ) AS forms
    );
END
$$;
"""


def simplified(character, converters):
    """The form that no converter changes further, so that both scripts arrive at the same one."""
    for converter in converters * 3:
        character = converter.convert(character)
    return character


if __name__ == "__main__":
    converters = [OpenCC(name) for name in ("tw2s", "hk2s", "t2s")]
    forms = {character: simplified(character, converters) for character in CHARACTERS}
    pairs = "".join(old + new for old, new in forms.items() if new != old and new in forms)
    lines = "\n".join(f"                '{line}'" for line in wrap(pairs, 40))
    FILE.write_text(TEMPLATE.format(pairs=lines), encoding="utf-8")
