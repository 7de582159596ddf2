"""Find the registered domain of a host, by the Public Suffix List."""

from functools import cache, lru_cache

from publicsuffixlist import PublicSuffixList

_suffixes = cache(PublicSuffixList)


@lru_cache(2**14)
def site_of(host: str | None) -> str | None:
    """bbc.co.uk for news.bbc.co.uk. An IP address, or a suffix such as gov.uk, is its own site."""
    if not host or host[-1].isdigit():
        return host
    return _suffixes().privatesuffix(host) or host
