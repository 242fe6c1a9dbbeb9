"""The storage host: signed URLs, ranges, validators and hashes, as Google Cloud Storage has."""

import base64
import hashlib
import mmap
import re
import ssl
from pathlib import Path
from urllib.parse import quote, unquote

from standin.host import Host, Reply, Request

LAST_MODIFIED = "Wed, 11 Dec 2019 02:17:10 GMT"
SIGNATURE = "SiGn%2fa%2BTuRe"


def _crc32c_entry(value: int) -> int:
    for _ in range(8):
        value = value >> 1 ^ (0x82F63B78 if value & 1 else 0)
    return value


CRC32C_TABLE = [_crc32c_entry(byte) for byte in range(256)]


def crc32c(data: memoryview) -> bytes:
    crc = 0xFFFFFFFF
    for byte in data:
        crc = crc >> 8 ^ CRC32C_TABLE[(crc ^ byte) & 0xFF]
    return (crc ^ 0xFFFFFFFF).to_bytes(4, "big")


class Stored:
    """One object. Python's CRC32C is slow, so by default only a small object has one."""

    def __init__(self, data: bytes | Path, with_crc32c: bool | None = None) -> None:
        if isinstance(data, Path):
            with data.open("rb") as file:
                self.data = memoryview(mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ))
        else:
            self.data = memoryview(data)
        digests = {"md5": hashlib.md5(self.data).digest()}
        if len(self.data) < 100_000 if with_crc32c is None else with_crc32c:
            digests["crc32c"] = crc32c(self.data)
        self.validators = [("ETag", f'"{digests["md5"].hex()}"'), ("Last-Modified", LAST_MODIFIED)]
        self.headers = [
            ("x-goog-hash", f"{name}={base64.b64encode(digest).decode()}")
            for name, digest in digests.items()
        ]


class Storage(Host):
    def __init__(self, tls: ssl.SSLContext | None = None) -> None:
        super().__init__(tls)
        self.objects: dict[str, Stored] = {}
        self.ranges = True
        self.validators = True
        self._generation = 0

    def put(self, path: str, data: bytes | Path | Stored) -> str:
        """Adds or replaces an object, and returns a signed URL of it."""
        self.objects[quote(path)] = data if isinstance(data, Stored) else Stored(data)
        return self.sign(path)

    def sign(self, path: str) -> str:
        return f"{self.url}{quote(path)}?{self._query()}"

    def expire_urls(self) -> None:
        self._generation += 1

    def _query(self) -> str:
        return f"X-Goog-Expires=259200&X-Goog-Signature={SIGNATURE}{self._generation}"

    def answer(self, request: Request) -> Reply:
        if unquote(request.target.partition("?")[2]) != unquote(self._query()):
            return Reply(400, f"<Error>ExpiredToken {request.target}</Error>".encode())
        stored = self.objects.get(request.path)
        if not stored:
            return Reply(404, b"<Error>NoSuchKey</Error>")
        headers = stored.headers + (stored.validators if self.validators else [])
        if not self.ranges:
            return Reply(200, stored.data, headers)
        headers.append(("Accept-Ranges", "bytes"))
        asked = re.fullmatch(r"bytes=(\d+)-(\d*)", request.headers.get("Range", ""))
        if not asked:
            return Reply(200, stored.data, headers)
        size = len(stored.data)
        first, last = int(asked[1]), min(int(asked[2] or size), size - 1)
        if first > last:
            return Reply(416, b"", [("Content-Range", f"bytes */{size}")])
        headers.append(("Content-Range", f"bytes {first}-{last}/{size}"))
        return Reply(206, stored.data[first : last + 1], headers)
