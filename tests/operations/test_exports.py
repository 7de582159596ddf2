"""Finding, downloading and verifying Wikimedia's exports, against a mirror on loopback."""

import datetime
import random
import shutil
import signal
import ssl
import time

import pytest
import trustme
from mirror import EXPORTS, publish, serving

from tdb import TdbError
from tdb.db.server import free_port
from tdb.loaders.corpus import downloads
from tdb.loaders.corpus.exports import Export, locate

SIZE = 2**16
PARTS = {pages: random.Random(pages).randbytes(SIZE) for pages in ("p2p9", "p10p99", "p100r1r5")}
MAY = datetime.date(2026, 5, 1)


@pytest.fixture(autouse=True)
def mirror(tmp_path, monkeypatch):
    """April and May are complete, and June is still being written."""
    with serving(tmp_path / "mirror") as mirror:
        monkeypatch.setenv("TDB_DUMPS_URL", mirror.url)
        monkeypatch.setenv("TDB_HOME", str(tmp_path / "home"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(downloads, "RETRY", downloads.RETRY.new(total=1, backoff_factor=0))
        publish(mirror.root, "2026-04-01", {"p2p9": b"April"})
        mirror.may = publish(mirror.root, "2026-05-01", PARTS)
        publish(mirror.root, "2026-06-01", {"p2p9": b"June"}, complete=False)
        yield mirror


def is_may(export):
    contents = [part.read_bytes() for part in export.parts]
    return (contents, *export[1:]) == (list(PARTS.values()), True, MAY, "simplewiki")


@pytest.mark.parametrize("below", ["", "/2026-05-01", "/2026-05-01/xml/bzip2/"])
def test_any_level_of_an_export_can_be_named(mirror, below):
    assert is_may(locate(f"{mirror.url}/{EXPORTS}/simplewiki{below}"))
    assert is_may(locate(f"{mirror.root}/{EXPORTS}/simplewiki{below}"))


def test_a_wikis_name_is_its_newest_complete_export_and_is_downloaded_once(mirror):
    steps = []
    first = locate("simplewiki", lambda *step: steps.append(step))
    assert is_may(first)
    assert steps == sorted(steps) and steps[-1] == (3 * SIZE, 3 * SIZE)
    assert (locate("simplewiki"), mirror.sent) == (first, 3 * SIZE)
    first.parts[1].write_bytes(b"damaged on disk")
    assert is_may(locate("simplewiki")) and mirror.sent == 4 * SIZE


def test_a_download_resumes_by_itself_and_in_the_next_command(mirror):
    mirror.limits = [2**14, 2**14, 0, 0]
    with pytest.raises(TdbError, match="Run the command again, and it resumes"):
        locate("simplewiki")
    assert is_may(locate("simplewiki")) and mirror.sent == 3 * SIZE


@pytest.mark.parametrize("request_", ["HEAD", "GET .*wiki/$", "05-01.*SUMS", "GET .*bz2$"])
@pytest.mark.parametrize("status", [429, 503])
def test_every_request_is_retried(mirror, request_, status):
    mirror.refusals = {request_: [(status, {})]}
    assert is_may(locate("simplewiki")) and mirror.refusals == {request_: []}


def test_a_retry_waits_as_long_as_the_server_asks(mirror, monkeypatch, caplog):
    monkeypatch.setattr(time, "sleep", (pauses := []).append)
    mirror.refusals = {"HEAD": [(429, {"Retry-After": 7})]}
    with caplog.at_level("INFO", "tdb"):
        assert is_may(locate("simplewiki"))
    assert 7 in pauses and "asks to wait 7 s" in caplog.text


@pytest.mark.parametrize("request_", ["", "05-01.*SUMS", "HEAD", "GET .*bz2$"])
@pytest.mark.parametrize(
    ("status", "message"), [(403, "403 .* TDB_CONTACT"), (503, "503 .* later")]
)
def test_a_lasting_refusal_is_named_and_no_older_export_is_taken(mirror, request_, status, message):
    mirror.refusals = {request_: [(status, {})] * 9}
    with pytest.raises(TdbError, match=message):
        locate("simplewiki")


def test_every_request_names_the_users_contact(mirror, monkeypatch):
    monkeypatch.setenv("TDB_CONTACT", "data@example.org\n")
    locate("simplewiki")
    assert {agent.partition("; ")[2] for _, _, agent in mirror.asked} == {"data@example.org)"}


def test_an_export_whose_parts_have_not_all_reached_the_mirror_is_passed_over(mirror, caplog):
    next(publish(mirror.root, "2026-07-01", PARTS).glob("*p10p99*")).unlink()
    with caplog.at_level("INFO", "tdb"):
        assert is_may(locate("simplewiki")) and mirror.sent == 3 * SIZE
    assert "2026-07-01/xml/bzip2, which lacks a part" in caplog.text


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"])
def test_a_networks_own_certificate_authority_can_be_named(mirror, monkeypatch, tmp_path, variable):
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):
        monkeypatch.delenv(name, raising=False)
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    with serving(mirror.root, tls) as secure:
        monkeypatch.setenv("TDB_DUMPS_URL", secure.url)
        with pytest.raises(TdbError, match=r"certificate verify failed.* SSL_CERT_FILE"):
            locate("simplewiki")
        monkeypatch.setenv(variable, str(tmp_path / "authority.pem"))
        assert is_may(locate("simplewiki"))


def test_a_proxy_is_used(mirror, monkeypatch):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", mirror.url)
    monkeypatch.setenv("TDB_DUMPS_URL", f"http://127.0.0.1:{free_port()}")
    assert is_may(locate("simplewiki"))


def test_a_wiki_is_found_by_name_on_a_system_without_user_ids(monkeypatch, tmp_path):
    monkeypatch.delattr("os.geteuid")
    monkeypatch.delenv("TDB_HOME")
    monkeypatch.setattr("platformdirs.user_data_path", lambda name: tmp_path / name)
    assert locate("simplewiki").parts[0].is_relative_to(tmp_path / "tdb")


def test_a_server_without_ranges_starts_over(mirror):
    mirror.ranges, mirror.limits = False, [2**14]
    assert is_may(locate("simplewiki"))


@pytest.mark.parametrize("size", [10, SIZE, 2 * SIZE])
def test_a_damaged_beginning_is_fetched_again(size):
    part = locate("simplewiki").parts[0]
    part.rename(f"{part}.partial").write_bytes(bytes(size))
    assert is_may(locate("simplewiki"))


def test_a_damaged_part_is_refused(mirror, tmp_path):
    (mirror.may / "simplewiki-2026-05-01-p2p9.xml.bz2").write_bytes(b"damaged")
    for name in ("simplewiki", mirror.may):
        with pytest.raises(TdbError, match=r"p2p9\.xml\.bz2 does not match"):
            locate(name)
    assert not list((tmp_path / "home").rglob("*.bz2*"))


@pytest.mark.parametrize("lost", ["part", "sums", "line"])
def test_a_partial_folder_loads_but_is_not_complete(mirror, lost):
    sums = mirror.may / "SHA256SUMS"
    if lost == "line":
        sums.write_text(sums.read_text().partition("\n")[2])
    else:
        (sums if lost == "sums" else next(mirror.may.glob("*.bz2"))).unlink()
    export = locate(mirror.may)
    assert (len(export.parts), export.complete) == (2 if lost == "part" else 3, False)


def test_one_part_is_not_complete(mirror):
    part = mirror.may / "simplewiki-2026-05-01-p2p9.xml.bz2"
    assert locate(part) == Export([part])
    export = locate(f"{mirror.url}/{part.relative_to(mirror.root)}")
    assert (export.parts[0].read_bytes(), export.complete) == (PARTS["p2p9"], False)


def test_a_file_that_changes_under_its_name_is_fetched_anew(mirror):
    for content in (b"old", b"newer"):
        (mirror.root / "latest-pages-articles.xml.bz2").write_bytes(content)
        [part] = locate(f"{mirror.url}/latest-pages-articles.xml.bz2").parts
        assert part.read_bytes() == content


@pytest.mark.parametrize("line", ["{0}  ../a.xml.bz2", "{0}  /a.xml.bz2", "{0}  simplew", "<html>"])
def test_a_bad_list_of_digests_is_refused(mirror, line):
    with (mirror.may / "SHA256SUMS").open("a") as sums:
        sums.write(line.format("a" * 64))
    with pytest.raises(TdbError, match="SHA256SUMS is damaged"):
        locate("simplewiki")


def test_a_list_saved_on_windows_is_read(mirror):
    sums = mirror.may / "SHA256SUMS"
    sums.write_text(sums.read_text().replace("  ", " *./") + "\n", "utf-8-sig", newline="\r\n")
    assert is_may(locate(mirror.may))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("nowiki", "has no complete export"),
        (f"{{url}}/{EXPORTS}/simplewiki/2026-06-01", "has no complete export"),
        ("{url}/lost.xml.bz2", "404"),
        ("lost.xml", "There is no file or folder"),
        ("{root}", "holds no dump"),
    ],
)
def test_a_name_that_leads_nowhere_is_explained(mirror, name, message):
    with pytest.raises(TdbError, match=message):
        locate(name.format(url=mirror.url, root=mirror.root))


def test_ctrl_c_ends_a_download_quietly(capfd):
    with pytest.raises(KeyboardInterrupt):
        locate("simplewiki", lambda done, total: signal.default_int_handler(signal.SIGINT, None))
    assert capfd.readouterr().err == ""


def test_a_download_that_cannot_fit_is_not_begun(mirror, monkeypatch):
    usage = shutil.disk_usage(mirror.root)._replace(free=SIZE)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    with pytest.raises(TdbError, match="Free some space"):
        locate("simplewiki")
    assert mirror.sent == 0
