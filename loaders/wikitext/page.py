"""Turn a page's refs and templates into words and marks, by the rules of its wiki."""

import re
from contextlib import suppress
from typing import cast

from tdb.loaders.wikitext import entries, footnotes
from tdb.loaders.wikitext.boxes import Box, Field, is_position
from tdb.loaders.wikitext.marks import MARK, OPEN, Footnote, Marks
from tdb.loaders.wikitext.model import GAP
from tdb.loaders.wikitext.rules import FootnoteRule, Rule, Rules, SourceRule, TableRule, WordsRule
from tdb.loaders.wikitext.tags import lift
from tdb.loaders.wikitext.templates import Template, expand, first_name, names_in
from tdb.loaders.wikitext.variants import one_variant

_CONTROLS = bytes(set(range(32)) - set(b"\t\n"))
_NO_RULE = SourceRule("template", {})
_SILENT = WordsRule(None)
# A template with no other arguments than these is a note from one editor to the others.
_MAINTENANCE = {"date", "reason", "bot", "talk"}
# The arguments that show a template without a rule to be a source or a tag.
_WORTH_READING = re.compile(r"\|\s*+(?:ref|refname|last|date)\s*+=")
_MIN_INFOBOX_FIELDS = 8


class Page:
    """A page with its templates expanded, and marks where they cite."""

    def __init__(self, title: str, rules: Rules) -> None:
        self.title, self.rules = _storable(title), rules
        self.marks = Marks()
        self.fields: list[Field] = []  # Those of its infoboxes.
        self.fields_in_lead = 0  # A later infobox is about something else, such as a sequel.
        self.lead = ""  # The wikitext before the first heading, with marks in place of its refs.

    def read(self, wikitext: str) -> str:
        """The page's text: still wikitext, but with no comments, refs or templates."""
        text = lift(one_variant(_storable(wikitext), self.rules.variants), self._ref)
        self.lead = text.partition("\n==")[0]
        return self.expand(text)

    def expand(self, wikitext: str) -> str:
        """Running text with its templates expanded."""
        return expand(wikitext, self._render, self._shortcut)

    def read_footnote(self, wikitext: str) -> Footnote:
        """A footnote with this content."""
        return cast(Footnote, self.marks.all[self._ref({}, _storable(wikitext))])

    def _ref(self, attributes: dict[str, str], content: str) -> str:
        body = content = content.strip()
        if "<" in body:
            body = lift(body, self._ref).strip()
        if "{{" in body:
            body = expand(body, self._render_in_footnote) or " "
        if not attributes:
            return self.marks.add(Footnote("", "", content, body))
        if "details" in attributes:
            attributes["details"] = self.expand(attributes["details"])
        return self.marks.add(footnotes.ref(attributes, content, body))

    def _shortcut(self, wikitext: str) -> str | None:
        """Most templates, such as navigation boxes, cite nothing and need no parsing."""
        if OPEN in wikitext:
            return None
        name = first_name(wikitext)
        rule = self.rules.template(name)
        if rule not in (None, _SILENT) or _WORTH_READING.search(wikitext):
            return None
        if not rule and self._is_infobox(name, wikitext):
            return None
        if wikitext.rfind("{{") and not all(map(self._only_shows_words, names_in(wikitext))):
            return None
        return "" if rule else self.marks.add_unknown(name)

    def _only_shows_words(self, name: str) -> bool:
        rule = self.rules.template(name)
        if rule is None:
            return not self.rules.infobox.search(name)
        return isinstance(rule, WordsRule) and not rule.tag

    def _render(self, template: Template) -> str:
        rule = self.rules.template(template.name)
        if rule and rule != _SILENT:
            text = self._apply(rule, template)
            return text + self._own_footnote(template) if "refname" in template.args else text
        if "refname" in template.args:
            return self._own_footnote(template)
        if not rule and self._is_infobox(template.name, template.wikitext):
            lines = Box(template, self.marks, self.rules).infobox(self.fields)
            if template.wikitext in self.lead:
                self.fields_in_lead = len(self.fields)
            return lines
        if entries.is_entry(template):
            return self._apply(_NO_RULE, template)
        if OPEN in "".join(template.args.values()):
            return self._cited_arguments(template, shows_words=not rule)
        return "" if rule else self._unknown(template)

    def _own_footnote(self, template: Template) -> str:
        """Chart and certification templates write their own footnote."""
        name, body = template.args["refname"], self._apply(_NO_RULE, template)
        return self.marks.add(footnotes.ref({"name": name}, template.wikitext, body))

    def _cited_arguments(self, template: Template, shows_words: bool) -> str:
        """Those without a name stay in the text, and the others become blocks of their own."""
        args = template.args
        pieces = [args.pop(key) for key in list(args) if is_position(key) and OPEN in args[key]]
        if shows_words and not pieces:
            pieces = [self.marks.add_unknown(template.name)]
        return " ".join([*pieces, Box(template, self.marks, self.rules).cited()]).rstrip(" ")

    def _render_in_footnote(self, template: Template) -> str:
        if rule := self.rules.template(template.name):
            return self._apply(rule, template)
        if entries.describes_source(template, self.rules):
            return self._apply(_NO_RULE, template)
        return self._unknown(template) + _marks_left_out(template, "")

    def _apply(self, rule: Rule, template: Template) -> str:
        if isinstance(rule, SourceRule):
            return self.marks.add(entries.work(template, rule, self.rules))
        if isinstance(rule, FootnoteRule):
            return footnotes.FORMS[rule.form](self, template)
        if isinstance(rule, TableRule):
            box = Box(template, self.marks, self.rules)
            return box.row() if rule.is_row else box.table()
        text = rule.words(template) if rule.words else ""
        if text == GAP:
            text = self._unknown(template)
        text += _marks_left_out(template, text)
        return text + self.marks.add(rule.tag) if rule.tag else text

    def _unknown(self, template: Template) -> str:
        is_maintenance = "date" in template.args and _MAINTENANCE.issuperset(template.args)
        return "" if is_maintenance else self.marks.add_unknown(template.name)

    def _is_infobox(self, name: str, wikitext: str) -> bool:
        """Many wikis name an infobox only for its subject. It is then a form in the lead, which is
        long or has one of the fields that only infoboxes have."""
        if not name.isprintable():
            return False
        if self.rules.infobox.search(name):
            return True
        lines = wikitext.count("\n")
        is_form = lines >= _MIN_INFOBOX_FIELDS or (lines and self.rules.fact_field.search(wikitext))
        return bool(is_form) and wikitext in self.lead


def _storable(text: str) -> str:
    """Without what PostgreSQL cannot store, and the control characters that marks are made of."""
    with suppress(UnicodeEncodeError):
        if not any(map(text.encode().__contains__, _CONTROLS)):
            return text
    return text.encode(errors="ignore").translate(None, _CONTROLS).decode()


def _marks_left_out(template: Template, text: str) -> str:
    """A template may hide an argument, but not the citations in it."""
    if OPEN not in (arguments := "".join(template.args.values())):
        return ""
    kept = set(MARK.findall(text))
    return "".join(mark for mark in MARK.findall(arguments) if mark not in kept)
