"""The scenes of tests/faults/ that need a stand-in for Kaggle."""

import random

import pytest

pytest_plugins = ["standin.fixtures"]


def files_of(edition):
    """The photo is large enough for the members to be fetched by ranges."""
    return {
        "s_0.csv": f"n,x\n{edition},a\n".encode(),
        "photo.jpg": random.Random(edition).randbytes(300_000),
        "s_1.csv": f"n,x\n{edition}.5,b\n".encode(),
        "u.csv": f"k\n{edition}\n".encode(),
        "d/x.bin": bytes([edition]),
    }


@pytest.mark.parametrize("scene", ["kaggle", "search and fetch"])
def test_each_fault_in_a_download_leaves_the_old_or_the_new(kingest, kaggle, scene):
    kaggle.add_competition("earlier", files_of(1))
    kaggle.add_dataset("owner/later", files_of(2))
    said = kingest.run(kingest.binary.parent / "tests/faults/test_faults", env={"SCENE": scene})
    assert f"{scene}: " in said
