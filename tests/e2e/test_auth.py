"""Where credentials are found, how they are kept, and that they are never shown."""

import json
import os
import shutil
import stat

import pytest
from downloads import TITANIC, secrets_in
from standin import KEY, REFRESH_TOKEN, TOKEN, USER
from standin.api import json_reply

pytest_plugins = ["standin.fixtures"]

KAGGLE_JSON = json.dumps({"username": USER, "key": KEY})


@pytest.fixture(autouse=True)
def signed_out(kingest, kaggle):
    del kingest.env["KAGGLE_USERNAME"], kingest.env["KAGGLE_KEY"]


def put(path, text, mode=0o600):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(mode)
    return path


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


def login(access_token=TOKEN, expires="2999-01-01T00:00:00.5+00:00", refresh=REFRESH_TOKEN):
    fields = {"refresh_token": refresh, "access_token": access_token, "username": USER}
    return json.dumps(fields | {"access_token_expiration": expires, "scopes": ["all"]})


def in_use(kingest, **env):
    done = kingest("auth", "--json", env=env)
    assert not secrets_in(done.stdout, done.stderr)
    account = json.loads(done.stdout)
    assert account["user"] == USER
    return account["kind"], account["place"]


def test_each_source_outranks_those_after_it(kingest):
    folder = kingest.home / ".kaggle"
    oauth = put(folder / "credentials.json", login())
    assert in_use(kingest) == ("oauth", str(oauth))
    key = put(folder / "kaggle.json", KAGGLE_JSON)
    assert in_use(kingest) == ("key", str(key))
    kingest.env |= {"KAGGLE_USERNAME": USER, "KAGGLE_KEY": KEY}
    assert in_use(kingest) == ("key", "KAGGLE_USERNAME and KAGGLE_KEY")
    put(folder / "access_token", " \n")
    text_file = put(folder / "access_token.txt", f"{TOKEN}\r\n")
    assert in_use(kingest) == ("token", str(text_file))
    token_file = put(folder / "access_token", TOKEN)
    assert in_use(kingest) == ("token", str(token_file))
    assert in_use(kingest, KAGGLE_API_TOKEN=TOKEN) == ("token", "KAGGLE_API_TOKEN")
    kingest.env["KAGGLE_API_TOKEN"] = str(text_file)
    kingest.env["KAGGLE_API_V1_TOKEN"] = str(token_file)
    assert in_use(kingest) == ("token", str(text_file))
    notebook = {"KAGGLE_KERNEL_RUN_TYPE": "Interactive", "KAGGLE_DATA_PROXY_URL": "set"}
    assert in_use(kingest, **notebook) == ("token", str(token_file))


def test_the_folder_of_kaggle_json(kingest):
    default = put(kingest.home / ".config/kaggle/kaggle.json", KAGGLE_JSON)
    assert in_use(kingest)[1] == str(default)
    kingest.env["XDG_CONFIG_HOME"] = str(kingest.folder / "xdg")
    xdg = put(kingest.folder / "xdg/kaggle/kaggle.json", KAGGLE_JSON)
    assert in_use(kingest)[1] == str(xdg)
    classic = put(kingest.home / ".kaggle/kaggle.json", KAGGLE_JSON)
    assert in_use(kingest)[1] == str(classic)
    assert in_use(kingest, KAGGLE_CONFIG_DIR=str(xdg.parent))[1] == str(xdg)


def test_a_variable_overrides_its_own_key_of_the_file(kingest):
    assert "KAGGLE_USERNAME" in kingest("auth", env={"KAGGLE_KEY": KEY}, code=3).stderr
    put(kingest.home / ".kaggle/kaggle.json", json.dumps({"username": USER, "key": "revoked"}))
    assert in_use(kingest, KAGGLE_KEY=KEY) == ("key", "KAGGLE_KEY")


def test_a_token_in_place_of_a_key_goes_as_a_bearer(kingest, kaggle):
    put(kingest.home / ".kaggle/kaggle.json", json.dumps({"username": USER, "key": TOKEN}))
    assert in_use(kingest)[0] == "token"
    assert kaggle.requests[0].headers["Authorization"] == f"Bearer {TOKEN}"


@pytest.mark.parametrize(
    ("text", "place"),
    [
        (KAGGLE_JSON, ".config/kaggle/kaggle.json"),
        ("\ufeff" + KAGGLE_JSON + "\r\n", ".config/kaggle/kaggle.json"),
        (TOKEN + "\n", ".kaggle/access_token"),
        (login(), ".kaggle/credentials.json"),
    ],
    ids=["key", "key from Windows", "token", "oauth"],
)
@pytest.mark.parametrize("piped", [False, True])
def test_install_makes_a_private_copy(kingest, kaggle, text, place, piped):
    download = put(kingest.folder / "download", text, 0o644)
    done = kingest("auth", "-" if piped else download, stdin=text.encode(), umask=0)
    installed = kingest.home / place
    assert str(installed) in done.stdout and not secrets_in(done.stdout, done.stderr)
    assert (mode_of(installed), mode_of(installed.parent)) == (0o600, 0o700)
    assert download.read_bytes() == text.encode() and not kaggle.requests
    assert in_use(kingest)[1] == str(installed)


def test_install_says_when_another_credential_comes_first(kingest):
    done = kingest("auth", "-", stdin=KAGGLE_JSON.encode(), env={"KAGGLE_API_TOKEN": TOKEN})
    assert "KAGGLE_API_TOKEN comes first" in done.stderr


@pytest.mark.parametrize(
    "text", ["", KAGGLE_JSON[:-3], json.dumps({"key": KEY}), f"{TOKEN}\r\nX-Extra: 1", "a,b\n"]
)
def test_what_is_no_credential_replaces_none(kingest, text):
    installed = put(kingest.home / ".kaggle/kaggle.json", KAGGLE_JSON)
    done = kingest("auth", "-", stdin=text.encode(), code=3)
    assert "neither a token nor" in done.stderr and not secrets_in(done.stderr)
    assert os.listdir(installed.parent) == ["kaggle.json"] and installed.read_text() == KAGGLE_JSON


def test_a_broken_kaggle_json_is_named(kingest):
    broken = put(kingest.home / ".kaggle/kaggle.json", KAGGLE_JSON[:-1])
    message = kingest("auth", code=3).stderr
    assert str(broken) in message and not secrets_in(message)


@pytest.mark.parametrize("secret", [TOKEN, KEY, KAGGLE_JSON])
def test_a_secret_as_an_argument_is_refused_and_not_repeated(kingest, secret):
    message = kingest("auth", secret, code=2).stderr
    assert "kingest auth -" in message and not secrets_in(message)


@pytest.mark.parametrize("mode", [0o644, 0o640, 0o602])
@pytest.mark.parametrize(("name", "text"), [("kaggle.json", KAGGLE_JSON), ("access_token", TOKEN)])
def test_a_shared_file_is_made_private(kingest, mode, name, text):
    path = put(kingest.home / ".kaggle" / name, text, mode)
    assert "0600" in kingest("auth").stderr
    assert mode_of(path) == 0o600


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
@pytest.mark.parametrize("outcome", ["error=EROFS", "retval=0"])
def test_a_file_that_stays_shared_is_not_used(kingest, kaggle, outcome):
    path = put(kingest.folder / "my drive/kaggle.json", KAGGLE_JSON, 0o644)
    deaf_mount = ["strace", "-o", os.devnull, "-e", f"inject=/chmod:{outcome}"]
    env = {"KAGGLE_CONFIG_DIR": str(path.parent), "LSAN_OPTIONS": "detect_leaks=0"}
    message = kingest("auth", env=env, prefix=deaf_mount, code=3).stderr
    assert f"unset KAGGLE_CONFIG_DIR; kingest auth '{path}'" in message and not kaggle.requests


@pytest.mark.parametrize(
    "stale", [login("", ""), login(expires="2020-01-01T00:00:00+00:00"), login("revoked")]
)
def test_a_login_is_renewed_once_and_saved(kingest, kaggle, stale):
    path = put(kingest.home / ".kaggle/credentials.json", stale)
    assert in_use(kingest) == in_use(kingest) == ("oauth", str(path))
    assert len(kaggle.calls("GenerateAccessToken")) == 1
    saved = json.loads(path.read_text())
    assert saved["access_token"] in kaggle.tokens - {TOKEN} and mode_of(path) == 0o600
    assert (saved["refresh_token"], saved["scopes"]) == (REFRESH_TOKEN, ["all"])


def test_a_login_that_cannot_be_renewed(kingest):
    put(kingest.home / ".kaggle/credentials.json", login("", refresh="revoked"))
    assert "kaggle auth login" in kingest("auth", code=3).stderr


@pytest.mark.parametrize("command", [["auth"], ["fetch", "titanic"], ["search"]])
def test_401_names_the_credential_and_where_to_get_one(kingest, kaggle, command):
    assert "no credential was found" in kingest(*command, code=3).stderr
    path = put(kingest.home / ".kaggle/access_token", "KGAT_revoked")
    message = kingest(*command, code=3).stderr
    assert str(path) in message and "https://www.kaggle.com/settings/api" in message
    assert "KGAT_" not in message


def test_a_secret_that_the_server_repeats_is_hidden(kingest, kaggle):
    kaggle.fail(json_reply({"code": 401, "message": f"{TOKEN} is unknown"}))
    message = kingest("auth", env={"KAGGLE_API_TOKEN": TOKEN}, code=3).stderr
    assert "is unknown" in message and not secrets_in(message)


def test_public_datasets_need_no_credential(kingest, kaggle):
    kaggle.add_dataset("ada/open", TITANIC)
    kaggle.add_dataset("ada/closed", TITANIC).private = True
    kingest("fetch", "ada/open")
    assert "Authorization" not in kaggle.requests[0].headers
    assert "kingest auth" in kingest("fetch", "ada/closed", code=3).stderr


def test_a_credential_goes_over_plain_http_to_loopback_only(kingest, kaggle):
    env = {"KAGGLE_API_TOKEN": TOKEN, "KINGEST_API_URL": "http://127.0.0.1.invalid"}
    assert "KINGEST_API_URL" in kingest("auth", env=env, code=2).stderr
