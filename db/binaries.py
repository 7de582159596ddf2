"""Install PostgreSQL and pgvector from conda-forge, once for all homes."""

import logging
import os
import shutil
from pathlib import Path

from tdb.db.errors import TdbError, first_line

MAJOR = 18

log = logging.getLogger("tdb")


def require_unix() -> None:
    """Refuse to run PostgreSQL's programs on Windows, where tdb is only a client."""
    if not hasattr(os, "geteuid"):
        raise TdbError(
            "The local server, backups and restores need Linux or macOS. "
            "Run tdb in WSL, or name a server with --db URL for the other commands."
        )


def is_root() -> bool:
    """PostgreSQL refuses to run as root, so root needs places that another account can reach."""
    return hasattr(os, "geteuid") and os.geteuid() == 0


def bin_folder(major: int = MAJOR) -> Path:
    """Where that major version's programs are. The first call downloads them."""
    import filelock
    import platformdirs

    require_unix()
    cache = Path("/var/cache/tdb") if is_root() else platformdirs.user_cache_path("tdb")
    prefix = cache / f"postgresql-{major}"
    complete = prefix / ".complete"
    if not complete.exists():
        umask = os.umask(0o022)
        try:
            cache.mkdir(parents=True, exist_ok=True)
            with filelock.FileLock(cache / "install.lock"):
                if not complete.exists():
                    shutil.rmtree(prefix, ignore_errors=True)
                    _install(major, prefix)
                    complete.touch()
        finally:
            os.umask(umask)
    return prefix / "bin"


def _install(major: int, prefix: Path) -> None:
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    import rattler

    async def solve_and_install() -> None:
        packages = await rattler.solve(
            ["conda-forge"],
            # Other majors only lend pg_dump and pg_restore to servers that tdb does not run.
            [f"postgresql {major}.*", *(["pgvector >=0.8.1"] if major == MAJOR else [])],
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(packages, prefix, prefix.parent / "packages", show_progress=False)

    log.info("Installing PostgreSQL %s in %s. This happens once.", major, prefix)
    try:
        with ThreadPoolExecutor(1) as thread:  # A notebook's own thread already runs a loop.
            thread.submit(asyncio.run, solve_and_install()).result()
    except Exception as error:  # Rattler's errors share no base class.
        raise TdbError(
            f"Cannot install PostgreSQL from conda-forge: {first_line(error)}. "
            "Check the network, or name a server with --db URL."
        ) from error
