"""From the bytes that an editor saved to text, for every kind of file that people write."""

from typing import NamedTuple


class Decoded(NamedTuple):
    text: str
    # True if the file is not Unicode and names no encoding, and so was read as Windows-1252.
    guessed: bool
    encoding: str


def decoded(data: bytes) -> Decoded | None:
    """None if the bytes are not text."""
    from charset_normalizer import from_bytes
    from charset_normalizer.utils import any_specified_encoding

    # Left to choose among all encodings, the library garbles most Windows-1252 names. Latin-1 is
    # for the five bytes that Windows-1252 lacks. Editors do not update a declared Unicode form.
    declared = any_specified_encoding(data, 1000) or "utf"
    legacy = ["cp1252", "latin_1"] if declared.startswith(("utf", "ascii")) else [declared]
    unmarked = {0: ["utf_16_be"], 1: ["utf_16_le"]}.get(data.find(0), ["utf_8", *legacy])
    # Rows of # and . look like noise to it, and that misleads it. With a sample of one character,
    # it takes the first of these encodings in which the whole file is valid.
    best = from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=float("inf"),
        cp_isolation=["utf_16", "utf_32", *unmarked],
        preemptive_behaviour=False,
    ).best()
    if best is None:
        return None
    guessed = best.encoding in ("cp1252", "latin_1") and best.encoding != declared
    return Decoded(str(best), guessed, best.encoding)
