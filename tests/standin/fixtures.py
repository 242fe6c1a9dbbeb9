"""For pytest: `pytest_plugins = ["standin.fixtures"]` in a test module gives it `kaggle`."""

from collections.abc import Iterator
from typing import Any

import pytest

from standin.api import Kaggle


@pytest.fixture
def kaggle(kingest: Any) -> Iterator[Kaggle]:
    """A stand-in to which `kingest` is signed in. Storage must never be shown a credential."""
    with Kaggle() as server:
        kingest.env |= server.env
        yield server
    assert not any("Authorization" in request.headers for request in server.storage.requests)
