"""The table of results that a verb returns, and the files that it can be saved as."""

from tdb.rows.results import Rows

__all__ = ["Rows"]
