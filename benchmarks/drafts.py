"""How many planted errors `tdb check --file` flags in drafts, and what it says of the rest.

drafts.txt has 20 model-written drafts, written without a look at their articles. [!] marks a
planted error and [~] an opinion. Every second draft is for tuning, and the others for the figures.
Needs the extra `models`, and the corpus of search_corpus.py.
"""

import re
import tempfile
import time
from collections import Counter
from pathlib import Path

from harness import arguments, heading, row

import tdb

VERDICTS = ("may disagree", "agrees", "not settled")


def drafts(part):
    text = Path(__file__).with_name("drafts.txt").read_text(encoding="utf-8")
    return re.split(r"(?m)^(?=# )", text)[1:][part == "test" :: 2]


def label(sentence, draft):
    return {"[!]": "Planted errors", "[~]": "Opinions"}.get(
        draft[: draft.index(sentence)][-3:], "True sentences"
    )


def main():
    parser = arguments(__doc__)
    parser.add_argument("--part", choices=["tuning", "test"], default="test")
    parser.add_argument("--corpus", default="benchmark", help="default: %(default)s")
    parser.add_argument("--verbose", action="store_true", help="print each sentence's result")
    args = parser.parse_args()
    tdb.check("Snow is white.", corpus=args.corpus)  # This loads the models.

    counts, started = Counter(), time.process_time()
    with tempfile.TemporaryDirectory() as folder:
        for draft in drafts(args.part):
            (file := Path(folder, "draft.md")).write_text(re.sub(r"\[[!~]\]", "", draft), "utf-8")
            for result in tdb.check(file=file, corpus=args.corpus).dicts():
                kind = label(result["claim"], draft)
                counts[kind, result["verdict"]] += 1
                if args.verbose:
                    shown = ("verdict", "reason", "read_as", "sentence", "note")
                    print(kind, *(result[name] for name in shown), sep=" | ", flush=True)
    cpu = (time.process_time() - started) / counts.total()

    heading("Sentences", "Checked", *VERDICTS)
    for kind in ("Planted errors", "True sentences", "Opinions"):
        if total := sum(counts[kind, verdict] for verdict in VERDICTS):
            row(kind, total, *(f"{counts[kind, verdict] / total:.0%}" for verdict in VERDICTS))
    print(f"\nCPU seconds for each sentence: {cpu:.2f}")


if __name__ == "__main__":
    main()
