"""Downloads from a real web server, with TLS from an authority of the tests' own."""

import contextlib
import os
import shutil
import socket
import ssl
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import pytest
from downloads import MB, TITANIC, files_in, noise
from standin import Host, Kaggle, Reply, kaggle_zip

pytest_plugins = ["standin.fixtures"]

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
pytestmark = pytest.mark.skipif(not NGINX, reason="needs nginx")

MEMBERS = TITANIC | {"images/1.png": noise(3 * MB)}
CONFIGURATION = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {{}}
http {{
    {temporary_paths}
    log_format short '$status $body_bytes_sent';
    access_log access.log short;
    server {{
        listen 127.0.0.1:{port} ssl;
        ssl_certificate server.pem;
        ssl_certificate_key server.key;
        root www;
        location /slow/ {{ alias www/; limit_rate 3m; sendfile_max_chunk 64k; }}
        location /whole/ {{ alias www/; max_ranges 0; }}
        location /moved {{ return 302 /data.zip; }}
        location /downgrade {{ return 302 http://127.0.0.1:{port}/data.zip; }}
    }}
}}
"""


@dataclass
class Nginx:
    folder: Path
    url: str

    @property
    def trusted(self):
        return {"SSL_CERT_FILE": str(self.folder / "authority/ca.pem")}


def make_certificates(folder):
    def openssl(arguments):
        subprocess.run(["openssl", *arguments.split()], cwd=folder, check=True, capture_output=True)

    (folder / "authority").mkdir()
    new = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
    openssl(f"{new} -subj /CN=authority -keyout ca.key -out authority/ca.pem")
    openssl(
        f"{new} -subj /CN=server -keyout server.key -out server.pem -CA authority/ca.pem"
        " -CAkey ca.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE"
    )
    openssl("rehash authority")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def nginx(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("nginx"), free_port()
    make_certificates(folder)
    (folder / "www").mkdir()
    (folder / "www/data.zip").write_bytes(kaggle_zip(MEMBERS))
    kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    paths = " ".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(CONFIGURATION.format(port=port, temporary_paths=paths))
    with subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf"]) as process:
        while not is_listening(port):
            assert process.poll() is None
            time.sleep(0.01)
        yield Nginx(folder, f"https://127.0.0.1:{port}")
        process.terminate()


@pytest.mark.parametrize("path", ["slow/data.zip", "whole/data.zip", "moved"])
def test_unzip(kingest, nginx, path):
    kingest("fetch", f"{nginx.url}/{path}", "--unzip", "-p", "out", env=nginx.trusted)
    assert files_in(kingest.folder / "out") == MEMBERS


def test_ranges_spare_the_images(kingest, nginx):
    log = nginx.folder / "access.log"
    log.write_text("")
    kingest("fetch", f"{nginx.url}/slow/data.zip", "-f", "*.csv", "-p", "out", env=nginx.trusted)
    assert sorted(files_in(kingest.folder / "out")) == ["test.csv", "train.csv"]
    statuses, sizes = zip(*map(str.split, log.read_text().splitlines()), strict=True)
    assert set(statuses) == {"206"} and sum(map(int, sizes)) < MB / 4


@pytest.mark.parametrize(
    ("variable", "path"),
    [
        ("SSL_CERT_FILE", "authority/ca.pem"),
        ("CURL_CA_BUNDLE", "authority/ca.pem"),
        ("REQUESTS_CA_BUNDLE", "authority/ca.pem"),
        ("SSL_CERT_DIR", "authority"),
    ],
)
def test_ca_variables(kingest, nginx, variable, path):
    kingest("fetch", f"{nginx.url}/data.zip", env={variable: str(nginx.folder / path)})
    assert (kingest.folder / "data.zip").read_bytes() == kaggle_zip(MEMBERS)


def test_an_unknown_authority_or_a_wrong_name_is_refused(kingest, nginx):
    assert "SSL_CERT_FILE" in kingest("fetch", f"{nginx.url}/data.zip", code=4).stderr
    misnamed = nginx.url.replace("127.0.0.1", "localhost") + "/data.zip"
    assert "certificate" in kingest("fetch", misnamed, env=nginx.trusted, code=4).stderr


def test_https_never_leads_to_http(kingest, nginx):
    message = kingest("fetch", f"{nginx.url}/downgrade", env=nginx.trusted, code=4).stderr
    assert "from https to http" in message


@pytest.fixture
def secure_kaggle(kingest, nginx):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(nginx.folder / "server.pem", nginx.folder / "server.key")
    with Kaggle(context) as kaggle:
        kingest.env |= kaggle.env | nginx.trusted
        yield kaggle


def test_the_api_may_redirect_to_https_only(kingest, nginx, secure_kaggle):
    secure_kaggle.fail(Reply(302, b"", [("Location", f"{nginx.url}/data.zip")]))
    kingest("fetch", "titanic")
    assert (kingest.folder / "titanic.zip").read_bytes() == kaggle_zip(MEMBERS)
    secure_kaggle.fail(Reply(302, b"", [("Location", nginx.url.replace("https", "http"))]))
    assert "from https to http" in kingest("fetch", "titanic", code=4).stderr


@pytest.mark.parametrize("variable", ["https_proxy", "HTTPS_PROXY"])
def test_https_goes_through_the_proxy(kingest, secure_kaggle, variable):
    with contextlib.closing(Host()) as proxy:
        proxy.fail(Reply(407))
        address = proxy.url.replace("//", "//ada:hunter2@")
        message = kingest("auth", env={variable: address}, code=4).stderr
    (request,) = proxy.requests
    assert (request.method, f"https://{request.target}") == ("CONNECT", secure_kaggle.url)
    assert "proxy" in message and "407" in message and "hunter2" not in message
    assert "Authorization" not in request.headers
