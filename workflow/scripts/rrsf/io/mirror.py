"""The path of a URL's file in a mirror or cache: `HOST/PATH`, the layout of `wget -x`."""

import hashlib
from urllib.parse import quote, unquote, urlsplit

from rrsf._utils.errors import InputError

DIRECTORY_LISTING = "index.html"
MAX_NAME_BYTES = 200  # file systems allow 255 bytes


def get_mirror_paths(url: str) -> tuple[str, str]:
    """The primary relative path of the file at `url`, and a fallback path.

    A server can have both `/get/a` and `/get/a/kgml`, but a file system cannot. The one stored
    second uses its fallback path, so no file is moved while a job reads it.
    """
    parsed_url = urlsplit(url)
    host = parsed_url.netloc.rpartition("@")[2].lower()
    *directories, name = unquote(parsed_url.path).split("/")
    name = name or DIRECTORY_LISTING
    if parsed_url.query:
        name += "@" + quote(unquote(parsed_url.query), safe="=&,+")
    segments = [*filter(None, directories), name]
    if parsed_url.scheme not in ("http", "https") or {"", ".", ".."} & {host, *segments}:
        raise InputError(f"Cannot download {url}. Give a URL of the form https://HOST/PATH.")
    primary_path = "/".join([host, *map(_shorten_name, segments)])
    return primary_path, f"{host}/{_shorten_name('@' + '@'.join(segments))}"


def _shorten_name(name: str) -> str:
    """`name`, hashed if over `MAX_NAME_BYTES`. The suffix is kept, since it gives the format."""
    if len(name.encode()) <= MAX_NAME_BYTES:
        return name
    return f"{hashlib.sha256(name.encode()).hexdigest()[:32]}-{name[-40:]}"
