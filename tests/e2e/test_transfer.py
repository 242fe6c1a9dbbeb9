"""Downloads over connections and servers that misbehave."""

import gzip
import time
from email.utils import formatdate

import pytest
from downloads import MB, TITANIC, files_in, noise, secrets_in
from standin import Host, Reply, Stored
from standin.api import json_reply

pytest_plugins = ["standin.fixtures"]

DATA = noise(7 * MB)
PATH = "/kaggle-competitions-data/big/bundle/archive.zip"


@pytest.fixture
def storage(kaggle):
    kaggle.add_competition("big", {}, DATA)
    return kaggle.storage


def fetched(kingest, source="big", **options):
    done = kingest("fetch", source, "-p", "out", "--force", **options)
    assert not secrets_in(done.stdout, done.stderr)
    (data,) = files_in(kingest.folder / "out").values()
    return data


def refusal(kingest, source="big", code=4, **options):
    message = kingest("fetch", source, "-p", "out", code=code, **options).stderr
    assert not files_in(kingest.folder / "out") and not secrets_in(message)
    return message


def at_request(host, number, action):
    """Calls `action` just before the host answers its request `number`, counted from 1."""

    def intercept(request):
        if len(host.requests) == number:
            action()

    host.intercept = intercept


def without_hashes(data):
    stored = Stored(data)
    stored.headers = []
    return stored


def test_a_clean_download_sends_each_byte_once_on_one_connection(kingest, storage):
    assert fetched(kingest) == DATA and storage.bytes_sent == len(DATA)
    assert len(storage.requests) <= 4
    assert {storage.url + request.target for request in storage.requests} == {storage.sign(PATH)}
    assert len({request.client_port for request in storage.requests}) == 1


@pytest.mark.parametrize("framing", ["length", "chunked", "close"])
def test_a_dropped_connection_resumes_at_the_same_byte(kingest, kaggle, storage, framing):
    storage.framing, storage.drop_after = framing, 300_001
    assert fetched(kingest) == DATA and storage.bytes_sent == len(DATA)
    assert len(kaggle.requests) == 1


@pytest.mark.parametrize("validators", [True, False])
@pytest.mark.parametrize("framing", ["length", "chunked", "close"])
def test_a_server_without_ranges_is_asked_once(kingest, storage, framing, validators):
    storage.ranges, storage.framing, storage.validators = False, framing, validators
    assert fetched(kingest) == DATA and len(storage.requests) == 1


@pytest.mark.parametrize("framing", ["length", "chunked"])
@pytest.mark.parametrize("lacks", ["ranges", "validators"])
def test_where_resuming_is_unsafe_the_start_is_read_again(kingest, storage, lacks, framing):
    setattr(storage, lacks, False)
    storage.framing, storage.drop_after = framing, 3 * MB
    at_request(storage, 3, lambda: setattr(storage, "drop_after", None))
    assert fetched(kingest) == DATA


def test_a_200_to_a_later_range(kingest, storage):
    at_request(storage, 3, lambda: setattr(storage, "ranges", False))
    assert fetched(kingest) == DATA and len(storage.requests) == 3


def test_a_cut_that_only_the_stored_length_shows_is_resumed(kingest, storage):
    storage.objects[PATH].headers = [("x-goog-stored-content-length", str(len(DATA)))]
    storage.ranges, storage.framing, storage.drop_after = False, "close", MB
    at_request(storage, 2, lambda: setattr(storage, "drop_after", None))
    assert fetched(kingest) == DATA


def test_a_cut_that_only_the_hash_shows_is_an_error(kingest, storage):
    storage.ranges, storage.framing, storage.drop_after = False, "close", MB
    assert "checksum" in refusal(kingest, code=5)


@pytest.mark.parametrize("size", [len(DATA), 2 * MB, 100])
@pytest.mark.parametrize("told_by", ["etag", "date", "nothing"])
def test_two_versions_are_never_joined(kingest, storage, told_by, size):
    old, new = without_hashes(DATA), without_hashes(noise(size, seed=1))
    if told_by == "date":
        old.validators = [("ETag", 'W/"same"'), ("Last-Modified", formatdate(1, usegmt=True))]
        new.validators = [("ETag", 'W/"same"'), ("Last-Modified", formatdate(2, usegmt=True))]
    storage.validators, storage.drop_after = told_by != "nothing", MB
    storage.put(PATH, old)

    def replace():
        storage.put(PATH, new)
        storage.drop_after = None

    at_request(storage, 3, replace)
    assert "changed on the server" in refusal(kingest)
    assert fetched(kingest) == new.data


@pytest.mark.parametrize("sent", ["bytes 9999-19998/7000000", "bytes 0-9/7000000", "bytes", ""])
def test_a_wrong_content_range(kingest, storage, sent):
    headers = [*storage.objects[PATH].validators, ("Content-Range", sent)]
    storage.fail(Reply(206, DATA[:10_000], headers), after=1)
    assert "another range" in refusal(kingest)


@pytest.mark.parametrize("with_crc32c", [True, False])
@pytest.mark.parametrize("size", [1, 2000, 300_000])
def test_the_hash_is_checked(kingest, storage, size, with_crc32c):
    stored = Stored(DATA[:size], with_crc32c)
    storage.put(PATH, stored)
    assert fetched(kingest) == DATA[:size]
    (kingest.folder / "out/big.zip").unlink()
    stored.data = memoryview(DATA[: size - 1] + bytes([DATA[size - 1] ^ 1]))
    assert "x-goog-hash" in refusal(kingest, code=5)


def test_the_hash_of_a_transcoded_object_is_not_the_bodys(kingest, storage):
    stored = Stored(gzip.compress(b"a,b\n"))
    stored.data = memoryview(b"a,b\n")
    stored.headers += [("x-goog-stored-content-encoding", "gzip")]
    stored.headers += [("x-goog-stored-content-length", "24")]
    storage.ranges, storage.framing = False, "chunked"
    assert fetched(kingest, storage.put("/t.csv", stored)) == b"a,b\n"


def test_an_empty_object(kingest, storage):
    assert fetched(kingest, storage.put("/empty.csv", b"")) == b""


@pytest.mark.parametrize("number", [1, 3])
def test_an_expired_url_is_renewed(kingest, kaggle, storage, number):
    at_request(storage, number, storage.expire_urls)
    assert fetched(kingest) == DATA and len(kaggle.calls("Download")) == 2


def test_a_url_that_is_refused_again_is_not_renewed_for_ever(kingest, kaggle, storage):
    storage.fail(Reply(403), times=100)
    assert "403" in refusal(kingest) and len(kaggle.calls("Download")) == 2


def test_a_stall_is_a_broken_connection(kingest, storage):
    storage.stall_after = 2 * MB
    assert fetched(kingest, env={"KINGEST_TIMEOUT": "0.3"}) == DATA


@pytest.mark.parametrize("status", [429, 500, 503])
def test_passing_faults_are_retried(kingest, kaggle, storage, status):
    kaggle.fail(json_reply({"code": status}, 200 if status == 500 else status))
    storage.fail(Reply(status), after=2)
    assert fetched(kingest) == DATA and len(kaggle.requests) == 2


def test_retry_after_is_honoured(kingest, kaggle):
    kaggle.add_competition("titanic", TITANIC)
    kaggle.fail(Reply(429, b"", [("Retry-After", "1")]))
    started = time.monotonic()
    assert "Trying again in 1 s" in kingest("fetch", "titanic").stderr
    assert time.monotonic() - started >= 1


@pytest.mark.parametrize("as_date", [False, True])
def test_a_long_retry_after_is_passed_on(kingest, kaggle, as_date):
    wait = formatdate(time.time() + 1800, usegmt=True) if as_date else "1800"
    kaggle.fail(Reply(429, b"", [("Retry-After", wait)]))
    assert "120 s at most" in refusal(kingest) and len(kaggle.requests) == 1


def test_retries_end(kingest, kaggle):
    kaggle.fail(json_reply({"error": {"message": "Back soon"}}, 503), times=100)
    assert "(Back soon). Gave up after 6 tries" in refusal(kingest) and len(kaggle.requests) == 6


@pytest.fixture
def other():
    host = Host()
    yield host
    host.close()


def test_a_urls_password_stays_with_its_host_and_out_of_messages(kingest, storage, other):
    url = other.url.replace("//", "//ada:hunter2@") + "/get/17?key=hunter2"
    for status, code in [(404, 2), (403, 3)]:
        other.fail(Reply(status))
        message = refusal(kingest, url, code)
        assert "127.0.0.1/get/17" in message and "hunter2" not in message
    other.intercept = lambda request: Reply(307, b"Moved", [("Location", storage.sign(PATH))])
    at_request(storage, 3, storage.expire_urls)
    kingest("fetch", url, "-p", "out")
    assert files_in(kingest.folder / "out") == {"archive.zip": DATA}
    assert all("Authorization" in request.headers for request in other.requests)


def test_a_loop_of_redirects(kingest, other):
    other.intercept = lambda request: Reply(302, b"", [("Location", "/again")])
    assert "redirects" in refusal(kingest, other.url)


def test_a_plain_proxy_gets_downloads_but_no_credential(kingest, kaggle, other):
    kaggle.add_competition("big", TITANIC)
    other.intercept = lambda request: Reply(200, b"from the proxy")
    assert fetched(kingest, env={"http_proxy": other.url}) == b"from the proxy"
    assert [request.method for request in other.requests] == ["GET"]
    assert fetched(kingest, env={"http_proxy": other.url, "no_proxy": "127.0.0.1"})[:2] == b"PK"
