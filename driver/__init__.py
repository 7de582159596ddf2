"""Truth discovery and reliable-source search inside PostgreSQL."""

import lazy_loader

# Importing each name on first use keeps `import tdb` and `tdb --help` quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
