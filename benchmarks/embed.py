"""The rate of `tdb embed` against sentence-transformers' default."""

import subprocess
import sys

from harness import arguments, command, heading, row, scratch_server, seconds

import tdb
from tdb.embedding import encoders

CONTEXTS = "SELECT context FROM tdb_wiki.contexts WHERE variant = 'title+sentence'"
FIRST_VECTOR = "from tdb.embedding import encoders as e; e.{}.encode(['Snow is white.'])"


def first_vector(encoder: str) -> float:
    """Seconds, in a new Python process."""
    script = [sys.executable, "-c", FIRST_VECTOR.format(encoder)]
    return seconds(lambda: subprocess.run(script, check=True, capture_output=True))


def compare_rates() -> None:
    """tdb's time is the whole command's, with its index. The peer only encodes, once loaded."""
    from sentence_transformers import SentenceTransformer

    encoders.load(encoders.DEFAULT_MODEL)  # so that no download is timed
    texts = [text for (text,) in tdb.query(CONTEXTS)]
    ours = command("embed").wall
    model = SentenceTransformer(encoders.DEFAULT_MODEL, device="cpu")
    peer = seconds(lambda: model.encode(texts))
    cold, cold_peer = map(first_vector, ("OnnxEncoder()", "TorchEncoder(e.DEFAULT_MODEL)"))
    heading(f"{len(texts):,} contexts", "tdb", "sentence-transformers", "Ratio")
    row("Contexts a second", round(len(texts) / ours), round(len(texts) / peer), peer / ours)
    row("Seconds to a first vector", cold, cold_peer, cold_peer / cold)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--files", default="articles-5-ascii.xml.bz2", help="in its wikipedia/")
    options = parser.parse_args()
    with scratch_server():
        tdb.load_wikipedia(sorted((options.data / "wikipedia").glob(options.files)))
        compare_rates()


if __name__ == "__main__":
    main()
