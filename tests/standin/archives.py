"""Zips as Kaggle makes them."""

import io
import zipfile
from collections.abc import Mapping


def kaggle_zip(files: Mapping[str, bytes], level: int = 1) -> bytes:
    """Deflated, with no data descriptors, and with zip64 sizes in every local header."""
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=level) as archive:
        for name, data in files.items():
            with archive.open(name, "w", force_zip64=True) as member:
                member.write(data)
    return out.getvalue()
