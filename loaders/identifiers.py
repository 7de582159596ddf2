"""Find the identifiers of sources, and give each its one spelling."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from urllib.parse import unquote

from stdnum import isbn
from stdnum.exceptions import ValidationError

# A B-tree entry holds 2,704 bytes.
MAX_BYTES = 2000
# What publishers add to a DOI in the addresses of its pages.
_PAGES_OF_A_DOI = {
    *("abstract", "summary", "full", "fulltext", "fulltext.html", "html", "meta", "pdf", "epdf"),
    *("pdfdirect", "references", "citedby", "suppinfo", "figures"),
}


def _doi(written: str) -> str | None:
    found = re.search(r"\b10\.[0-9]{4,9}(?>(?:\.[0-9]+)*)/\S+", unquote(written))
    # One that is escaped twice leads nowhere.
    if not found or unquote(found[0]) != found[0]:
        return None
    prefix, _, suffix = found[0].lower().partition("/")
    name, *parts = suffix.split("/")
    while parts and parts[-1] in _PAGES_OF_A_DOI:
        parts.pop()
    return "/".join([prefix, name, *parts])


def _isbn(written: str) -> str | None:
    digits = re.sub(r"[-\s‐-―−.]", "", written[:80].upper())
    found = re.match(
        r"(?:ISBN(?:1[03]:)?:?)?(97[89][0-9]{10}|[0-9]{9}[0-9X]|[0-9]{8}[0-9X]$)", digits
    )
    try:
        return isbn.validate(found[1], convert=True) if found else None
    except ValidationError:
        return None


def _arxiv(written: str) -> str | None:
    # The subject class in math.GT/0309136 is not part of the identifier.
    found = re.match(
        r"(?:arxiv:)?(?:([0-9]{4}\.[0-9]{4,5})|([a-z-]+)(?:\.[a-z-]+)?(/[0-9]{7}))(?![0-9])",
        written.lower(),
    )
    return "".join(found.groups("")) if found else None


def _number(written: str) -> str | None:
    found = re.match(r"(?i)(?:pmc|oc[mn]|on)?\s*0*([1-9][0-9]*)\b", written)
    return found[1] if found else None


def _jstor(written: str) -> str | None:
    pattern = r"(?i)(?>(?:10\.2307/)*)((?:10\.[0-9]+/)?\w++(?>(?:\.(?!pdf)[\w-]++)*))"
    found = re.match(pattern, written)
    return found[1] if found else None


def _matching(pattern: str) -> Callable[[str], str | None]:
    return lambda written: found[0] if (found := re.match(pattern, written)) else None


def _lccn(written: str) -> str | None:
    """The Library of Congress's own normal form: 85-2 is 85000002."""
    found = re.match(r"([a-z]{0,3}) ?([0-9]{2,10})(?:-([0-9]{1,6}))?\b", written.lower())
    number = found[2] + (found[3].zfill(6) if found[3] else "") if found else ""
    return found[1] + number if found and len(number) in (8, 10) else None


_ARCHIVE = re.compile(
    r"(?i)(?:[\w-]{1,20}+\.){0,2}"
    r"(?:archive\.(?:org/web|today|is|ph|fo|li|md|vn|wikiwix\.com/cache)|archive-it\.org/\w+"
    r"|waybackmachine\.org|ghostarchive\.org/archive|arquivo\.pt/wayback"
    r"|webarchive\.(?:loc\.gov/\w+|nationalarchives\.gov\.uk|org\.uk/wayback/archive))"
    r"/(?:[0-9*][0-9.*-]*+(?:[a-z]{2}_)?/|(?=https?:))(?=[^/?#]*[.:])"
    r"|(?:webcitation\.org|archive\.wikiwix\.com)/[\w/]*\?url="
)
_HOST = re.compile(
    r"(?>(?:(?i:https?|ftp):/+|//)?)(?>(?:[^/?#@]*+@(?=[^/]*/))?)"
    r"(?>(?:(?i:www)\.(?=[\w-]+\.[\w-]))*)"
    r"((?:[\w-]{1,63}+\.){1,20}[\w-]{1,63}+)\.?(?::(?:80|443)\b|(:[0-9]+))?(?=[/?#]|$)"
)
_TRACKING = re.compile(
    r"(?i)(?:utm_\w+|fbclid|gclid|dclid|msclkid|igshid|mc_[ce]id|_ga|_r|smid|ocid|ncid|ref_src"
    r"|guccounter|guce_\w+)(?:=|$)|$"
)
_GOOGLE_BOOK = re.compile(
    r"(?:books\.google\.[a-z.]+/.*?[?&]id=|(?:books\.)?google\.[a-z.]+/books/edition/[^/]*/)([\w-]+)"
)


_Reader = Callable[[str], str | None]
# In order of priority. A URL comes after the first group, and before the catalogues.
_PREFERRED: dict[str, _Reader] = {
    "DOI": _doi,
    "ISBN": _isbn,
    "ARXIV": _arxiv,
    "PMID": _number,
    "PMC": _number,
    "JSTOR": _jstor,
    "OCLC": _number,
}
_CATALOGUES: dict[str, _Reader] = {
    "BIBCODE": _matching(r"[0-9]{4}[A-Za-z][\w&.]{13}[A-Za-z.]"),
    "HDL": _matching(r"[0-9][\w.]*+/[^\s?#]+"),
    "S2CID": _number,
    "SSRN": _number,
    "LCCN": _lccn,
}
SCHEMES = _PREFERRED | _CATALOGUES
_PRIORITY = {scheme: rank for rank, scheme in enumerate([*_PREFERRED, "URL", *_CATALOGUES])}

# Links that are just another spelling of an identifier.
_RESOLVERS = re.compile(
    r"(?:(?:dx\.)?doi\.org/(?P<DOI>[^?#]+)"
    r"|(?:export\.)?arxiv\.org/(?:abs|pdf)/(?P<ARXIV>.+)"
    r"|(?:pubmed\.(?:ncbi\.nlm\.nih\.)?gov|ncbi\.nlm\.nih\.gov/(?:m/)?pubmed)/(?P<PMID>\d+)"
    r"|(?:pmc\.ncbi\.nlm\.nih\.gov|ncbi\.nlm\.nih\.gov/pmc|europepmc\.org)/articles/(?P<PMC>.+)"
    r"|jstor\.org/(?:stable|pss|discover)/(?:pdf/|pdfplus/)?(?P<JSTOR>.+)"
    r"|(?:search\.)?worldcat\.org/(?:title/[^/]+/)?oclc/(?P<OCLC>\d+)"
    r"|\w+\.wikipedia\.org/wiki/Special:BookSources/(?P<ISBN>.+))"
)
# Links to a page of their own that also name the work.
_MENTIONS = re.compile(
    r"/(?:doi/(?:[a-z]+/)?|link\.springer\.com/[a-z]+/|article\?id=)"
    r"(?P<DOI>10\.\d{4,9}(?:/|%2F)[^?#&]+?)(?:\.pdf|;jsessionid.*)?(?:[?#&]|$)"
    r"|[?&](?:vid=ISBN:?|isbn=)(?P<ISBN>[\dX-]+)"
)
_IN_TEXT = re.compile(
    r"(?=[hHfF/1IiaAPJOBSL])(?:"
    r"""(?P<URL>(?:\b(?i:https?|ftp):|(?<=\[))//[^\s\[\]<>"|{}\x00-\x1f]+)"""
    r"|\b(?P<DOI>10\.\d{4,9}/(?:[^\s\[\]<>\"|{}\x00-\x1f]|<[\w:.()-]*:[\w:.()-]*>)+)"
    r"|\b(?i:ISBN)(?:[- ]?1[03]\b)?[\]\s:=#]{0,5}(?P<ISBN>\d[-\d ‐-―]{7,22}[\dXx])"
    r"|\b(?i:arXiv)[\]\s:]{1,5}(?P<ARXIV>[\w./-]+)"
    r"|\bPMID[\]\s:]{1,5}(?P<PMID>\d+)"
    r"|\bPMC[\]\s:]{0,5}(?P<PMC>\d{4,})"
    r"|\bJSTOR[\]\s:]{1,5}(?P<JSTOR>\d+)"
    r"|\bOCLC[\]\s:]{1,5}(?P<OCLC>\d+)"
    r"|\bBibcode[\]\s:]{1,5}(?P<BIBCODE>[\w&.]{19})"
    r"|\bhdl:(?P<HDL>[^\s\[\]<>\"|{}\x00-\x1f]+)"
    r"|\bS2CID[\]\s:]{1,5}(?P<S2CID>\d+)"
    r"|\bSSRN[\]\s:]{1,5}(?P<SSRN>\d+)"
    r"|\bLCCN[\]\s:]{1,5}(?P<LCCN>[a-z]{0,3}[\d-]+))"
)


@dataclass(slots=True)
class Link:
    """What a URL says about its source."""

    identifiers: list[str]
    domain: str
    is_archived: bool


def read_link(url: str) -> Link | None:
    """Read a URL, or that of the page which an archive's URL wraps. None if it is no URL."""
    if " " in (url := url[: 4 * MAX_BYTES]) or not url.isprintable():
        url = "".join(url.split()[:1])
    written = url
    while (host := _HOST.match(url)) and (wrapper := _ARCHIVE.match(url, host.start(1))):
        url = url[wrapper.end() :]
        if url[:12].lower().startswith(("http%3a", "https%3a")):
            url = "".join(unquote(url.partition("&")[0]).split()[:1])
        elif "?" not in url and wrapper[0].endswith("="):
            url = url.partition("&")[0]
    if not host:
        return None
    domain = host[1].replace("İ", "i").lower()
    address = domain + (host[2] or "") + _tidy(url[host.end() :])
    if "google" in domain and (book := _GOOGLE_BOOK.match(address)):
        # The rest says which page to open and which words to highlight.
        address = "books.google.com/books?id=" + book[1]
    if (same := _RESOLVERS.match(address)) and (found := _identify_match(same)):
        return Link(found, domain, url != written)
    found = _storable("URL:http://" + address)
    if "10." in url or "ISBN" in url or "isbn" in url:
        found = _identify_match(_MENTIONS.search(url[:MAX_BYTES])) + found
    return Link(found, domain, url != written)


def _tidy(tail: str) -> str:
    """What follows the host, without a trailing slash or tracking parameters."""
    if "?" not in tail and "#" not in tail:
        return tail.rstrip("/")
    tail, _, fragment = tail.partition("#")
    path, _, query = tail.partition("?")
    if query:
        query = "&".join(pair for pair in query.split("&") if not _TRACKING.match(pair))
    return path.rstrip("/") + (query and "?" + query) + (fragment and "#" + fragment)


def _storable(identifier: str) -> list[str]:
    fits = identifier.isprintable() and len(identifier.encode()) <= MAX_BYTES
    return [identifier] if fits else []


def identify(scheme: str, written: str) -> list[str]:
    """The identifiers in one value of a known scheme: none if invalid, two for some links."""
    if scheme == "URL":
        return link.identifiers if (link := read_link(written)) else []
    value = SCHEMES[scheme](written)
    return _storable(f"{scheme}:{value}") if value else []


def _identify_match(match: re.Match[str] | None) -> list[str]:
    return identify(match.lastgroup, match[match.lastgroup]) if match and match.lastgroup else []


def mentions(text: str) -> list[tuple[str, str]]:
    """The scheme and written form of whatever looks like an identifier in running text."""
    found: list[tuple[str, str]] = []
    for match in _IN_TEXT.finditer(text):
        scheme = str(match.lastgroup)
        written = match[scheme].partition("''")[0]
        # Punctuation belongs to the sentence, unless brackets say where the link ends.
        if text[match.start() - 1 : match.start()] != "[":
            written = written.rstrip(".,;:!?")
            if written.endswith(")") and written.count(")") > written.count("("):
                written = written[:-1].rstrip(".,;:!?")
        found.append((scheme, written))
    return found


def find(text: str) -> list[str]:
    """The identifiers in running text, the primary one first."""
    return ranked(each for mention in mentions(text) for each in identify(*mention))


def normalise(written: str) -> list[str]:
    """The identifiers that `SCHEME:value` stands for, the primary one first."""
    prefix, _, value = written.strip().partition(":")
    return identify(prefix.upper(), value.strip()) if prefix.upper() in _PRIORITY else []


def scheme_of(identifier: str) -> str:
    """`DOI`, `URL` and so on."""
    return identifier.partition(":")[0]


def ranked(identifiers: Iterable[str]) -> list[str]:
    """Without repeats, the primary one first."""
    return sorted(dict.fromkeys(identifiers), key=lambda each: _PRIORITY[scheme_of(each)])


def domain(url: str) -> str | None:
    """The host of a URL, URL identifier or host name, without `www.` or an archive wrapper."""
    link = read_link(url.removeprefix("URL:"))
    return link.domain if link else None
