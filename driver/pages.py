"""Fill the templates of the HTML pages that tdb writes."""

from pathlib import Path

import jinja2


def template(file: Path) -> jinja2.Template:
    """A template that escapes all text, and fails on a name that it was not given."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(file.parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(file.name)
