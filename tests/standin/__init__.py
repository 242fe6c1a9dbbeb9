"""A local stand-in for Kaggle: an API host, and a storage host that it redirects to.

with Kaggle() as kaggle:
    kaggle.add_competition("titanic", {"train.csv": b"a,b\\n1,2\\n"})
    subprocess.run(["kingest", "fetch", "titanic"], env=os.environ | kaggle.env)
"""

from standin.api import KEY, REFRESH_TOKEN, TOKEN, USER, Kaggle
from standin.archives import kaggle_zip
from standin.host import Host, Reply, Request
from standin.storage import Storage, Stored

__all__ = [
    "KEY",
    "REFRESH_TOKEN",
    "TOKEN",
    "USER",
    "Host",
    "Kaggle",
    "Reply",
    "Request",
    "Storage",
    "Stored",
    "kaggle_zip",
]
