"""Any set of a table's rows as a short text, so that a choice can hold a million of them."""

import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from pca_explorer.arrays import Indices, Mask
from pca_explorer.choices import ROW_SETS, View


def packed(rows: Indices) -> str:
    bits = np.packbits(np.bincount(rows) > 0)
    return urlsafe_b64encode(zlib.compress(bits.tobytes())).decode()


def unpacked(text: str, total: int) -> Mask:
    """For each of the table's rows, whether it is in the set. A damaged text holds none."""
    try:
        bits = zlib.decompressobj().decompress(urlsafe_b64decode(text), total // 8 + 1)
    except (ValueError, zlib.error):
        bits = b""
    return np.unpackbits(np.frombuffer(bits + b"\0", np.uint8), count=total).astype(bool)


def with_rows_moved(view: View, old: Indices, new: Indices) -> View:
    """Each set with its `old` rows at their `new` places, and without any others."""

    def moved(sets: Mapping[str, str]) -> dict[str, str]:
        rows = {name: new[unpacked(sets[name], old.max(initial=0) + 1)[old]] for name in sets}
        return {name: packed(each) for name, each in rows.items() if len(each)}

    view = replace(view, named_rows=tuple(new[np.isin(old, view.named_rows)].tolist()))
    return replace(view, **{name: moved(getattr(view, name)) for name in ROW_SETS})  # type: ignore[arg-type]
