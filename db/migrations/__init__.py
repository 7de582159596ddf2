"""Run the Alembic migrations in `versions/`."""

import io
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import psycopg
from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory

from tdb.db.migrations import prepare_0007


def config(**options: Any) -> Config:
    """Alembic's configuration for tdb."""
    settings = Config(**options)
    settings.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return settings


class Migration(NamedTuple):
    """A migration's title and SQL, and the `prepare(conn)` of one that needs Python first."""

    title: str
    script: bytes
    prepare: Callable[[psycopg.Connection[Any]], None] | None

    def apply(self, conn: psycopg.Connection[Any]) -> None:
        """Run it inside the caller's transaction."""
        if self.prepare:
            self.prepare(conn)
        conn.execute(self.script)


def rendered(since: str | None, to: str = "head") -> list[Migration]:
    """The migrations after `since`, oldest first."""
    migrations = []
    for step in ScriptDirectory.from_config(config()).iterate_revisions(to, since):
        script = io.StringIO()
        span = f"{step.down_revision or 'base'}:{step.revision}"
        command.upgrade(config(output_buffer=script), span, sql=True)
        prepare = partial(prepare_0007.prepare, step.module) if step.revision == "0007" else None
        migrations.append(Migration(step.doc, script.getvalue().encode(), prepare))
    return migrations[::-1]
