"""The compression lesson: the sample photo or the visitor's own, fitted once."""

from dataclasses import dataclass
from functools import cache, partial
from typing import Self
from weakref import WeakKeyDictionary

import streamlit as st

from pca_explorer.choices import Source
from pca_explorer.learn import layout
from pca_explorer.learn.applications import sections
from pca_explorer.learn.applications.compression import Tiled, compress, fit_tiles
from pca_explorer.learn.applications.photo import SAMPLE_CREDIT, Photo, read_photo, sample_photo
from pca_explorer.learn.applications.pictures import jpeg
from pca_explorer.notice import InputError
from pca_explorer.ui import controls, show, waiting
from pca_explorer.ui.refusal import NEW_PHOTO
from pca_explorer.ui.upload import uploader
from pca_explorer.ui.workspace import workspace


@dataclass(frozen=True, eq=False)
class _Shown:
    tiled: Tiled
    original: bytes

    @classmethod
    def of(cls, photo: Photo) -> Self:
        return cls(fit_tiles(photo), jpeg(photo.pixels))


@cache
def _sample() -> _Shown:
    return _Shown.of(sample_photo())


def compression() -> None:
    space, state = workspace(), st.session_state
    # A refusal comes right under the box that the photo was dropped in.
    top, row = (
        st.container(),
        st.container(horizontal=True, vertical_alignment="center", gap="medium"),
    )
    with st.container():
        if (upload := state.pop(NEW_PHOTO, None)) and _fitted(upload):
            space.use_photo(upload)  # after a bad file, the photo on screen stays
            st.rerun()
        photo = space.work.photo
        shown = (photo and _fitted(photo)) or _sample()
    most = shown.tiled.scores.shape[1]
    binding = controls.page_choice("photo_k", range(1, most + 1), min(6, most))
    k = state[binding["key"]]
    small = compress(shown.tiled, k)
    with top:
        layout.heading(sections.compression(shown.tiled, small, k), "How small can a picture get?")
    with row:
        if most > 1:
            st.slider("Components kept for each tile (k)", 1, most, **binding)
        uploader(
            "Try a photo of your own",
            "photo upload",
            lambda source: state.update({NEW_PHOTO: source}),
            help="JPEG, PNG, WebP, GIF, BMP or TIFF. It stays on the computer that runs this app.",
        )
        if photo:
            st.button("Back to the sample photo", on_click=partial(space.use_photo, None))
    captions = sections.photo_captions(shown.tiled, small)
    places = st.container(key="photos").columns(2)
    for place, image, caption in zip(
        places, (shown.original, jpeg(small.pixels)), captions, strict=True
    ):
        with place:
            st.image(image, width="stretch", output_format="JPEG", alt=caption)
            show.note(caption)
    if not photo:
        show.note(SAMPLE_CREDIT)
    with st.spinner("Loading the digits…"):
        components = sections.digit_components()
    show.section(components)


def _fitted(photo: Source) -> _Shown | None:
    """Only the latest is kept, and no longer than its file."""
    latest: WeakKeyDictionary[Source, _Shown] = st.session_state.get("photo", WeakKeyDictionary())
    if photo not in latest:
        try:
            with waiting.progress("Reading the picture…"):
                latest = WeakKeyDictionary({photo: _Shown.of(read_photo(photo))})
        except InputError as error:
            show.notice(error.notice)
            return None
        st.session_state["photo"] = latest
    return latest[photo]
