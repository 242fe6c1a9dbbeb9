"""The API host: Kaggle's RPC methods for credentials, search, file lists and downloads."""

import base64
import json
import ssl
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from standin.archives import kaggle_zip
from standin.host import Host, Reply, Request
from standin.storage import Storage

USER = "ada"
KEY = "0123456789abcdef0123456789abcdef"
TOKEN = "KGAT_fedcba9876543210fedcba9876543210"
REFRESH_TOKEN = "KGRT_00112233445566778899aabbccddeeff"
DATE = "2030-01-31T23:59:00.000Z"
WRAPPED_FROM = 100_000  # a larger file comes zipped; Kaggle's own threshold is not known

Json = dict[str, Any]


@dataclass
class Bundle:
    """A competition's data, or one version of a dataset."""

    folder: str  # in storage
    files: Mapping[str, bytes]
    rules_accepted: bool = True
    private: bool = False
    not_alone: set[str] = field(default_factory=set)  # listed, yet 404 when asked for singly

    @property
    def archive_path(self) -> str:
        return f"{self.folder}/bundle/archive.zip"


class Refusal(Exception):
    def __init__(self, status: int, message: str) -> None:
        self.reply = json_reply({"error": {"code": status, "message": message}}, status)


def json_reply(body: Json, status: int = 200) -> Reply:
    return Reply(status, json.dumps(body).encode(), [("Content-Type", "application/json")])


def one_page(name: str, items: list[Json], fields: Json) -> Reply:
    size = fields.get("pageSize") or 20
    start = int(fields.get("pageToken") or (max(fields.get("page", 1), 1) - 1) * size)
    more = {"nextPageToken": str(start + size)} if start + size < len(items) else {}
    return json_reply({name: items[start : start + size], **more})


def file_list(bundle: Bundle) -> list[Json]:
    return [
        {"name": name, "ref": name, "totalBytes": len(data), "creationDate": DATE}
        for name, data in bundle.files.items()
    ]


class Kaggle(Host):
    def __init__(self, tls: ssl.SSLContext | None = None) -> None:
        super().__init__(tls)
        self.storage = Storage(tls)
        self.competitions: dict[str, Bundle] = {}
        self.datasets: dict[str, list[Bundle]] = {}
        self.tokens = {TOKEN}
        # What points kingest here, signed in.
        self.env = {"KINGEST_API_URL": self.url, "KAGGLE_USERNAME": USER, "KAGGLE_KEY": KEY}

    def __enter__(self) -> "Kaggle":
        return self

    def __exit__(self, *exception: object) -> None:
        self.storage.close()
        self.close()

    def add_competition(
        self, slug: str, files: Mapping[str, bytes], archive: bytes | Path | None = None
    ) -> Bundle:
        """Replaces one of the same name. The archive is made of `files` unless it is given."""
        self.competitions[slug] = self._store(f"/kaggle-competitions-data/{slug}", files, archive)
        return self.competitions[slug]

    def add_dataset(
        self, ref: str, files: Mapping[str, bytes], archive: bytes | Path | None = None
    ) -> Bundle:
        """Adds the next version."""
        versions = self.datasets.setdefault(ref, [])
        versions.append(self._store(f"/kaggle-data-sets/{ref}/{len(versions)}", files, archive))
        return versions[-1]

    def calls(self, method_prefix: str) -> list[Request]:
        return [r for r in self.requests if r.path.rpartition("/")[2].startswith(method_prefix)]

    def _store(
        self, folder: str, files: Mapping[str, bytes], archive: bytes | Path | None
    ) -> Bundle:
        bundle = Bundle(folder, files)
        self.storage.put(bundle.archive_path, archive or kaggle_zip(files))
        return bundle

    def answer(self, request: Request) -> Reply:
        competitions = "/v1/competitions.CompetitionApiService/"
        datasets = "/v1/datasets.DatasetApiService/"
        methods: dict[str, Callable[[Request], Reply]] = {
            competitions + "DownloadDataFiles": self._download_competition,
            competitions + "DownloadDataFile": self._download_competition,
            competitions + "ListDataFiles": self._list_competition_files,
            competitions + "ListCompetitions": self._list_competitions,
            datasets + "DownloadDataset": self._download_dataset,
            datasets + "ListDatasetFiles": self._list_dataset_files,
            datasets + "ListDatasets": self._list_datasets,
            datasets + "GetDatasetMetadata": self._dataset_metadata,
            "/v1/security.OAuthService/IntrospectToken": self._introspect,
            "/v1/users.AccountService/GenerateAccessToken": self._generate_token,
            "/v1/api.v1.DiagnosticsService/Hello": self._hello,
        }
        if request.method != "POST" or request.path not in methods:
            return Reply(404)
        if request.headers.get("Content-Type") != "application/json":
            return Reply(415)
        try:
            return methods[request.path](request)
        except Refusal as refusal:
            return refusal.reply

    def _signed_in(self, request: Request) -> bool:
        basic = "Basic " + base64.b64encode(f"{USER}:{KEY}".encode()).decode()
        return request.headers["Authorization"] in {basic, *(f"Bearer {t}" for t in self.tokens)}

    def _authenticate(self, request: Request, anonymous_too: bool = False) -> None:
        anonymous = "Authorization" not in request.headers
        if not self._signed_in(request) and not (anonymous and anonymous_too):
            raise Refusal(401, "Unauthenticated")

    def _competition(self, request: Request) -> Bundle:
        self._authenticate(request)
        if request.json["competitionName"] not in self.competitions:
            raise Refusal(403, "Permission 'competitions.participate' was denied")
        return self.competitions[request.json["competitionName"]]

    def _dataset(self, request: Request) -> Bundle:
        self._authenticate(request, anonymous_too=True)
        fields = request.json
        versions = self.datasets.get(f"{fields['ownerSlug']}/{fields['datasetSlug']}")
        if not versions or (versions[-1].private and not self._signed_in(request)):
            raise Refusal(403, "Permission 'datasets.get' was denied")
        number: int = fields.get("datasetVersionNumber", len(versions))
        if number > len(versions):
            raise Refusal(404, "Not found")
        return versions[number - 1]

    def _redirect(self, bundle: Bundle, name: str | None) -> Reply:
        if not name:
            return Reply(302, b"", [("Location", self.storage.sign(bundle.archive_path))])
        if name not in bundle.files or name in bundle.not_alone:
            return Reply(404)
        path, data = f"{bundle.folder}/files/{name}", bundle.files[name]
        if len(data) >= WRAPPED_FROM:
            path, data = f"{path}.zip", kaggle_zip({name.rpartition("/")[2]: data})
        return Reply(302, b"", [("Location", self.storage.put(path, data))])

    def _download_competition(self, request: Request) -> Reply:
        bundle = self._competition(request)
        if not bundle.rules_accepted:
            raise Refusal(403, "You must accept this competition's rules before downloading.")
        single = request.path.endswith("File")
        return self._redirect(bundle, request.json["fileName"] if single else None)

    def _download_dataset(self, request: Request) -> Reply:
        return self._redirect(self._dataset(request), request.json.get("fileName"))

    def _list_competition_files(self, request: Request) -> Reply:
        return one_page("files", file_list(self._competition(request)), request.json)

    def _list_dataset_files(self, request: Request) -> Reply:
        return one_page("datasetFiles", file_list(self._dataset(request)), request.json)

    def _dataset_metadata(self, request: Request) -> Reply:
        self._dataset(request)
        return json_reply({"info": {"licenses": [{"name": "CC0-1.0"}]}})

    def _search(self, request: Request, names: list[str]) -> list[str]:
        self._authenticate(request)
        words = request.json.get("search", "").split()
        return [name for name in names if all(word in name for word in words)]

    def _list_competitions(self, request: Request) -> Reply:
        found = [
            {
                "ref": f"https://www.kaggle.com/competitions/{slug}",
                "title": slug.title(),
                "category": "Getting Started",
                "reward": "Knowledge",
                "deadline": DATE,
                "teamCount": 12345,
                "userHasEntered": self.competitions[slug].rules_accepted,
            }
            for slug in self._search(request, list(self.competitions))
        ]
        return one_page("competitions", found, request.json)

    def _list_datasets(self, request: Request) -> Reply:
        found = [
            {
                "ref": ref,
                "title": ref.partition("/")[2].title(),
                "totalBytes": len(self.storage.objects[self.datasets[ref][-1].archive_path].data),
                "lastUpdated": DATE,
                "downloadCount": 6789,
                "voteCount": 42,
                "licenseName": "CC0: Public Domain",
                "currentVersionNumber": len(self.datasets[ref]),
            }
            for ref in self._search(request, list(self.datasets))
        ]
        return one_page("datasets", found, request.json)

    def _introspect(self, request: Request) -> Reply:
        active = request.json["token"] in self.tokens
        return json_reply({"active": True, "username": USER} if active else {})

    def _generate_token(self, request: Request) -> Reply:
        if "Authorization" in request.headers or request.json["refreshToken"] != REFRESH_TOKEN:
            raise Refusal(401, "Unauthenticated")
        token = f"{TOKEN}_{len(self.tokens)}"
        self.tokens.add(token)
        return json_reply({"token": token, "expiresIn": 43200})

    def _hello(self, request: Request) -> Reply:
        if self._signed_in(request):
            return json_reply({"userName": USER})
        return json_reply({"code": 401, "message": "Unauthenticated"})
