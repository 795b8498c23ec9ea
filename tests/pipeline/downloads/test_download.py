import sys

import pytest

from hancrf.crf.support.errors import HancrfError
from hancrf.downloads import bakeoff, download
from hancrf.downloads.catalogue import prepare, prepared
from hancrf.downloads.store import data_folder

TRAIN = "绿茶  很  香\r\n".encode()


def test_one_download_serves_every_corpus_and_prints_the_terms(serve, icwb2, monkeypatch, caplog):
    server = serve(icwb2())
    monkeypatch.setattr(bakeoff, "URLS", (server.url,))
    for name in ("msr", "as", "msr"):
        assert prepare(name).train.read_bytes() == TRAIN
    assert server.asked == [0]
    assert "research use only" in caplog.text


def test_with_no_network_the_error_names_both_ways_out():
    with pytest.raises(HancrfError, match=r"\(no connection\).*SOURCE=.*CORPUS=pku98"):
        prepare("msr")


FAULTS = {
    "HTTP status 404": lambda whole: {"body": b"", "status": 404},
    "something other than a zip": lambda whole: {"body": b"<html>Sign in</html>"},
    "cut short or damaged": lambda whole: {"body": whole[:-500]},
    "damaged": lambda whole: {"body": whole[:999] + bytes(9) + whole[1008:]},
    "no connection": lambda whole: {"body": whole, "drop_after": 0},
    "keeps dropping": lambda whole: {"body": whole, "drop_after": 50_000, "ranges": False},
}


@pytest.mark.parametrize("reason", FAULTS)
def test_a_faulty_server_is_explained_and_the_mirror_takes_over(serve, icwb2, monkeypatch, reason):
    faulty, mirror = serve(**FAULTS[reason](icwb2())), serve(icwb2())
    with pytest.raises(HancrfError, match=reason):
        prepare("msr", faulty.url)
    assert prepared("msr") is None
    monkeypatch.setattr(bakeoff, "URLS", (faulty.url, mirror.url))
    assert prepare("msr").train.read_bytes() == TRAIN


def test_a_silent_server_times_out(serve, icwb2, monkeypatch):
    monkeypatch.setattr(download, "READ_SECONDS", 0.05)
    with pytest.raises(HancrfError, match="no connection"):
        prepare("msr", serve(icwb2(), drop_after=0, stall=True).url)


def test_dropped_connections_resume_where_they_stopped(serve, icwb2):
    server = serve(icwb2(), drop_after=40_000)
    assert prepare("msr", server.url).train.read_bytes() == TRAIN
    assert len(server.asked) > 4
    assert server.asked == sorted(set(server.asked))


@pytest.mark.parametrize("file_changes", [False, True])
def test_a_later_run_resumes_unless_the_file_has_changed(serve, icwb2, zip_of, file_changes):
    earlier = zip_of({"other": bytes(300_000)}) if file_changes else icwb2()
    server = serve(earlier, drop_after=50_000, ranges=False)
    with pytest.raises(HancrfError, match="run the command again"):
        prepare("msr", server.url)
    vars(server).update(body=icwb2(), drop_after=None, ranges=True, asked=[])
    assert prepare("msr", server.url).train.read_bytes() == TRAIN
    assert server.asked[0] > 0
    assert server.asked[1:] == ([0] if file_changes else [])


def test_an_archive_over_the_limit_is_refused(serve, icwb2, monkeypatch):
    monkeypatch.setattr(download, "MAX_ARCHIVE_BYTES", 100_000)
    with pytest.raises(HancrfError, match="over the limit"):
        prepare("msr", serve(icwb2()).url)


def test_a_url_s_secrets_are_neither_shown_nor_stored(serve, icwb2, data, caplog):
    server = serve(icwb2())
    corpus = prepare("msr", server.url.replace("//", "//me:secret@") + "?token=secret")
    assert corpus.source == server.url
    assert "secret" not in caplog.text + (data / "msr" / "source.json").read_text()


def test_a_busy_server_is_asked_again_but_not_for_ever(serve, icwb2, monkeypatch):
    monkeypatch.setattr(download, "BUSY_SECONDS", 0)
    server = serve(icwb2(), drop_after=40_000, busy_at=(2, 4, 6))
    assert prepare("msr", server.url).train.read_bytes() == TRAIN
    assert server.asked[1] == server.asked[2] > 0
    server = serve(icwb2(), busy_at=range(100))
    with pytest.raises(HancrfError, match="HTTP status 503"):
        prepare("msr", server.url)
    assert len(server.asked) == 3


@pytest.mark.skipif(sys.platform != "linux", reason="each system has its own cache folder")
def test_corpora_stay_where_the_first_release_stored_them(tmp_path, monkeypatch):
    monkeypatch.delenv("HANCRF_DATA")
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    assert data_folder() == tmp_path / ".cache" / "hancrf"
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "elsewhere"))
    assert data_folder() == tmp_path / "elsewhere" / "hancrf"
