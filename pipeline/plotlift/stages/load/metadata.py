"""Takes the metadata out of a PNG or a JPEG: Pillow refuses sound pixels for faults in it that viewers pass over."""

PNG_PIXEL_CHUNKS = b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND"
JPEG_METADATA = range(0xE0, 0xF0)  # the APPn markers
JPEG_COLOUR_MODELS = b"JFIF\0\1", b"Adobe"  # two of them say what the channels mean
JPEG_SCAN = 0xDA


def split_metadata(data: bytes) -> tuple[bytes, bytes]:
    """The file without it, and its EXIF block."""
    kept, exif = [], b""
    if data.startswith(b"\x89PNG"):
        kept, at = [data[:8]], 8
        while (kind := data[at + 4 : at + 8]).isalpha():
            end = at + 12 + int.from_bytes(data[at : at + 4])
            if kind in PNG_PIXEL_CHUNKS:
                kept.append(data[at:end])
            elif kind == b"eXIf":
                exif = data[at + 8 : end - 4]
            at = end
    elif data.startswith(b"\xff\xd8"):
        kept, at = [data[:2]], 2
        while at + 4 < len(data) and data[at] == 0xFF and data[at + 1] not in (JPEG_SCAN, 0xFF):
            end = at + 2 + int.from_bytes(data[at + 2 : at + 4])
            if data[at + 1] not in JPEG_METADATA or data.startswith(JPEG_COLOUR_MODELS, at + 4):
                kept.append(data[at:end])
            elif data.startswith(b"Exif\0", at + 4):
                exif = exif or data[at + 4 : end]
            at = end
    else:
        return data, exif
    return b"".join([*kept, data[at:]]), exif
