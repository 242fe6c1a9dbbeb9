"""What the tests of downloads share."""

import random
from pathlib import Path

from standin import KEY, REFRESH_TOKEN, TOKEN

MB = 1_000_000
TITANIC = {
    "train.csv": b'id,name,fare\n1,"Braund, Owen",7.25\n2,Heikkinen,\n',
    "test.csv": b"id,name,fare\n3,Kelly,7.8292\n",
    "docs/read me.txt": b"Predict who survived.\n",
}
SECRETS = [KEY, TOKEN, REFRESH_TOKEN, "X-Goog-Signature", "SiGn"]


def noise(size: int, seed: int = 0) -> bytes:
    return random.Random(seed).randbytes(size)


def files_in(folder: Path, hidden: bool = False) -> dict[str, bytes]:
    """Every file's bytes by its path; those in kingest's own state only with `hidden`."""
    paths = (path for path in folder.rglob("*") if hidden or ".kingest" not in path.parts)
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths if path.is_file()}


def secrets_in(*texts: str | bytes) -> list[str]:
    everything = b"".join(text.encode() if isinstance(text, str) else text for text in texts)
    return [secret for secret in SECRETS if secret.encode() in everything]
