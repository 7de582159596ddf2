"""Read a source from the arguments of a citation template."""

import re

from tdb.loaders import identifiers
from tdb.loaders.wikitext import sources, years
from tdb.loaders.wikitext.inline import decode, field
from tdb.loaders.wikitext.marks import OPEN, UNKNOWN_MARK, Fields, Tag, Work
from tdb.loaders.wikitext.model import GAP, Source
from tdb.loaders.wikitext.rules import MAX_AUTHORS, Rules, SourceRule
from tdb.loaders.wikitext.templates import Template

_SCHEMES = frozenset(identifiers.SCHEMES)
_DESCRIPTIVE = {"title", "url", "id", *_SCHEMES}
_MORE_TITLES = {"subtitle", "script title", "translated title"}
_MORE_TITLES |= {"part", "script part", "translated part"}
_LOCATIONS = [("page", "p. "), ("pages", "pp. "), ("at", "")]
_AUTHORS = [(f"last{n}", f"first{n}") for n in range(1, MAX_AUTHORS + 1)]
# Citation Style 1 takes a value in double parentheses as it is written.
_AS_WRITTEN = re.compile(r"(?:^|(?<=, ))\(\( ?(.{1,1000}?) ?\)\)(?=,|$)")
_SCRIPT = re.compile(r"^[a-z]{2,3} ?: ?")
_VANCOUVER_INITIALS = re.compile(r" [A-Z]{1,3}(?: Jr| Sr)?$")
# Publishers put this before the title of a paper that they have withdrawn.
_RETRACTED = re.compile(r"[\[(]?(?:RETRACTED\b|Retracted(?: [Aa]rticle)?[:\])])")


def fields_of(args: dict[str, str], rules: Rules) -> Fields:
    """A template's arguments by their role."""
    return dict(zip(map(rules.roles.get, args), args.values(), strict=False))


def work(template: Template, rule: SourceRule, rules: Rules) -> Work:
    """The mark for a citation template."""
    fields = fields_of(template.args, rules)
    for role, words in rule.fields.items():
        if words is None:
            fields.pop(role, None)
        elif value := words(template):
            fields[role] = value
    if "((" in template.wikitext:
        fields = {role: _AS_WRITTEN.sub(r"\1", value) for role, value in fields.items()}
    return Work(template.wikitext, rule.kind or fields.get("kind", ""), fields, template.args)


def describes_source(template: Template, rules: Rules) -> bool:
    """Whether a template with no rule, in a footnote, is a citation: {{gazette|url=...}}."""
    roles = map(rules.roles.get, template.args)
    return "://" in "".join(template.args.values()) or not _DESCRIPTIVE.isdisjoint(roles)


def is_entry(template: Template) -> bool:
    """Whether a template with no rule, outside footnotes, is an entry of a bibliography."""
    args = template.args
    return ("last" in args and "title" in args) or args.get("ref", "").startswith(
        ("harv", "CITEREF")
    )


def location(fields: Fields) -> str | None:
    """The pages or other place in a source that a template names."""
    for role, label in _LOCATIONS:
        if role in fields:
            text = field(fields[role])
            # Some editors write the label themselves.
            return text and (text if text.startswith(("p.", "pp.")) else label + text)
    return None


def surnames(fields: Fields) -> list[str]:
    """The names by which a short footnote calls a work, as Citation Style 1 chooses them."""
    for role, listed in (("contributor", ""), ("last", "authors"), ("editor", "editors")):
        if role + "1" in fields:
            return [fields[role + n] for n in "1234" if role + n in fields]
        if listed in fields:
            names = map(str.strip, fields[listed].split(",")[:4])
            return [_VANCOUVER_INITIALS.sub("", name) for name in names if name]
    return []


def from_template(work: Work, rules: Rules) -> Source:
    """The source that a citation template describes."""
    fields = work.fields
    get = fields.get
    if "text" in fields:
        return sources.from_text(work.wikitext, fields["text"], rules)
    source = Source(work.wikitext, work.kind, [], _title(fields))
    if authors := _authors(fields) if "last1" in fields else get("authors"):
        source.authors = field(authors)
    if date := _date(fields) if "year" in fields else get("date") or get("other date"):
        source.date = field(date)
        source.year = years.of_date(source.date or "")
    if publisher := get("work") or get("publisher") or get("agency"):
        source.publisher = field(publisher)
    if "quote" in fields:
        source.quote = field(fields["quote"])
    archive_url = _link(fields["archive url"]) if "archive url" in fields else ""
    if archive_url.startswith(("http://", "https://", "//")):
        source.archive_url = archive_url
    sources.identified(source, _mentions(work, archive_url))
    if source.archive_url or "url status" in fields:
        _set_link_status(source, get("url status", "").lower(), rules)
    if source.title:
        if _RETRACTED.match(source.title):
            sources.warn(source, Tag("work", "retracted"))
        if not source.identifiers:
            author = "".join(surnames(fields)[:1]) or source.publisher or ""
            source.work = sources.work_key(source.title, author, source.year)
    return source


def _mentions(work: Work, archive_url: str) -> list[tuple[str, str]]:
    fields = work.fields
    mentions = []
    for scheme in _SCHEMES.intersection(fields):
        mentions.append((scheme, decode(fields[scheme])))
    if "part url" in fields:
        mentions.append(("URL", _link(fields["part url"])))
    if "url" in fields:
        mentions.append(("URL", _link(fields["url"])))
    elif archive_url and "part url" not in fields:
        mentions.append(("URL", archive_url))
    if not mentions:
        # A link may also stand in the title, or in an argument that has no role.
        return identifiers.mentions(decode(" ".join(work.args.values())))
    return mentions + identifiers.mentions(decode(fields["id"])) if "id" in fields else mentions


def _set_link_status(source: Source, status: str, rules: Rules) -> None:
    if status in rules.usurped:
        sources.warn(source, Tag("link", "unfit" if status == "unfit" else "usurped"))
    elif not status:
        sources.presume_dead(source, rules)
    elif status not in rules.live:
        sources.warn(source, Tag("link", "dead"))


def _title(fields: Fields) -> str | None:
    title = field(fields.get("title"))
    if title != GAP and _MORE_TITLES.isdisjoint(fields):
        return title
    title, part = titles(fields)
    return f"{part} (in {title})" if part and title else part or title


def titles(fields: Fields) -> tuple[str | None, str | None]:
    """The title of a work, and that of the chapter or other part that is cited."""
    title = field(fields.get("title")) or _in_other_words(fields, "title")
    if title and "subtitle" in fields and (subtitle := field(fields["subtitle"])):
        title = f"{title}: {subtitle}"
    part = field(fields["part"]) if "part" in fields else _in_other_words(fields, "part")
    return None if title == GAP else title, None if part == GAP else part


def _in_other_words(fields: Fields, role: str) -> str | None:
    """A title in its own script, without the code of its language, or else its translation."""
    if script := fields.get("script " + role):
        return field(_SCRIPT.sub("", script))
    return field(fields.get("translated " + role))


def _date(fields: Fields) -> str:
    """The date of a template that has a year, which may stand apart from the day and month."""
    if "date" not in fields:
        return " ".join(filter(None, map(fields.get, ("day", "month", "year"))))
    return fields["date"] if years.of_date(fields["date"]) else f"{fields['date']} {fields['year']}"


def _authors(fields: Fields) -> str:
    names = []
    for last, first in _AUTHORS:
        if last not in fields:
            break
        names.append(f"{fields[last]}, {fields[first]}" if first in fields else fields[last])
    return "; ".join(names)


def _link(written: str) -> str:
    """The link in an argument that should hold nothing else."""
    if not written.startswith("http"):
        links = (link for scheme, link in identifiers.mentions(written) if scheme == "URL")
        written = next(links, written)
    if "&" in written or " " in written or not written.isprintable():
        return "".join(UNKNOWN_MARK.sub("", decode(written)).partition(OPEN)[0].split()[:1])
    return written
