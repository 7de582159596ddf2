"""Generate broken wikitext and identifiers, and check what must hold for any input.

`python tests/wikitext/fuzzing.py SECONDS` goes on from a random seed.
"""

import itertools
import random
import re
import sys
import time

from tdb.loaders import identifiers
from tdb.loaders.wikitext import Rejected, extract, parse_source, split_sentences

TEMPLATES = (
    "cite web,citation,wikicite,sfn,sfnm,harvtxt,harvs,harvid,r,rp,refn,efn,#tag:ref,reflist,cn,"
    "convert,val,frac,as of,birth date,lang,nihongo,hlist,quote,ushr,allmusic,webarchive,isbn,!,"
    "end,eb1911,cite tweet,infobox a,unknown,#if:,formatnum:,pagename,"
    "marriage,USA,fb,height,track listing,episode list,election box candidate,awards table,"
    "retracted,dead link,usurped,fv,dubious,ouvrage,harvsp,unité,citation,s-,1er,книга,нп5,cita"
)
KEYS = (
    ",,,1=,name=,group=,url=,title=,last=,authors=,year=,ref=,p=,isbn=,caption=,a_ref=,refname=,"
    "alias=,birth_date=,date=,id=,archive-url=,url-status=,script-title=,details=,follow=,"
    "a=,a1=,b1=,a_year=,label1=,data1=,ft=,sigfig="
)
WORDS = (
    "Ray,It is.,2001,5,0,to,km,F, , ,. ,U.S.,é,锡。,𝔸,²,—,\n,\n\n,\xa0,\u2028,\x00,\x01,\x04,\ud800"
)
MARKUP = (
    "{{ }} {{{ }}} { [[ ]] [ ] | || = == '' ''' ( ) , ; \" < > <br> <!-- --> <ref> </ref> <nowiki> "
    "&amp; &#0; &#1; &#10; &#32; &#xD800; &nbsp; \n{| \n|- \n| \n! \n|+ \n|} \n* \n: \n== "
    "rowspan=2| colspan=0| __A__ -{ }- zh-cn: <gallery> [[#a| [[Category:"
)
LINK_PARTS = (
    "http:// https:// // www. WWW. a.org a . / / ? & # = :80 :81 @ % %2F %25 %00 %20 utm_a=1 é İ "
    "\ud800 web.archive.org/web/1/ webcitation.org/a?url= http%3A doi.org/ /doi/ 10.1234/ "
    "arxiv.org/abs/ 1409.6428 v2 books.google.de/books?id= isbn= 0306406152 978 X - 0 PMC ٣ "
    "jstor.org/stable/ 10.2307/ .pdf"
)
ATTRIBUTES = ["", " name=a", " name=b group=g", " follow=a", ' name=a details="{{p.|1}} {{x}}"']
UNSTORABLE = re.compile("[\x00-\x08\ud800-\udfff]")


def link(rng):
    return "".join(rng.choices(LINK_PARTS.split(" "), k=rng.randint(1, 7)))


def wikitext(rng, depth=4):
    def inner():
        return wikitext(rng, depth - 1)

    def template():
        arguments = (
            f"|{key}{inner()}" for key in rng.choices(KEYS.split(","), k=rng.randint(0, 4))
        )
        return "{{" + rng.choice(TEMPLATES.split(",")) + "".join(arguments) + "}}"

    makers = [
        *[lambda: rng.choice(WORDS.split(","))] * 5,
        *[lambda: rng.choice(MARKUP.split(" "))] * 2,
        lambda: "http://" + link(rng),
        lambda: f"<ref name={rng.choice('ab')}/>",
    ]
    if depth:
        makers += [
            *[template] * 3,
            lambda: f"<ref{rng.choice(ATTRIBUTES)}>{inner()}</ref>",
            lambda: f"[[{rng.choice(['', 'a|', 'File:a|'])}{inner()}]]",
            lambda: f"\n{{|\n!{inner()}!!{inner()}\n|-\n|{inner()}||{inner()}\n|}}\n",
            lambda: f"\n=={inner()}==\n",
        ]
    return "".join(rng.choice(makers)() for _ in range(rng.randint(0, 2 + depth)))


def check_article(article):
    text, end = article.text, 0
    for sentence in article.sentences:
        assert end <= sentence.start < sentence.end <= len(text)
        words = text[sentence.start : sentence.end]
        assert words == words.strip()
        assert len(words.splitlines()) == 1
        end = sentence.end
    offsets = [citation.offset for citation in article.citations]
    assert offsets == sorted(offsets)
    for citation in article.citations:
        sentence = article.sentences[citation.sentence]
        assert sentence.start <= citation.offset <= sentence.end
    assert {each.reference for each in article.citations} == set(range(len(article.references)))
    assert all(reference.sources for reference in article.references)
    used = {number for reference in article.references for number in reference.sources}
    assert used == set(range(len(article.sources)))
    check_storable(article)


def check_storable(value):
    if isinstance(value, str):
        assert not UNSTORABLE.search(value)
    elif isinstance(value, dict):
        check_storable(list(value.values()))
    elif isinstance(value, list | tuple):
        for each in value:
            check_storable(each)
    elif hasattr(value, "__slots__"):
        check_storable([getattr(value, name) for name in value.__slots__])


def check_page(page, language="en"):
    try:
        article = extract("Title", page, language)
    except Rejected:
        return
    check_article(article)
    check_storable(parse_source(page, language))
    assert all(start < end for start, end in split_sentences(article.text, language))


def check_identifier(written):
    for identifier in identifiers.normalise(written) + identifiers.find(written):
        check_storable(identifier)
        assert identifier in identifiers.normalise(identifier)


def check(seed):
    rng = random.Random(seed)
    check_page(wikitext(rng), rng.choice(["en", "en", "fr", "ru", "ja", "it", "zh"]))
    for scheme in [*identifiers.SCHEMES, "URL", "URL", "URL"]:
        check_identifier(f"{scheme}:{link(rng)}")


if __name__ == "__main__":
    deadline = time.monotonic() + float(sys.argv[1])
    for seed in itertools.count(random.randrange(10**9)):
        if time.monotonic() > deadline:
            break
        try:
            check(seed)
        except Exception as error:
            error.add_note(f"seed {seed}")
            raise
