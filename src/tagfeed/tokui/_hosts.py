"""Which URLs of a model's a page may link to, and which it may load or post to."""

import re
from collections.abc import Iterable

from tagfeed._dialects.base import not_one_string

_SCHEME = re.compile(r"([^/?#]*?):")
_LINK_SCHEMES = frozenset(["http", "https", "mailto", "tel"])
# Browsers drop blanks and control characters from a URL, and read a backslash as a slash.
_NAMES_HOST = re.compile(r"[\x00-\x20]*[/\\][\t\n\r]*[/\\]")
# Only the plain spelling of a host counts. On any other, such as one with a user's name, a
# backslash or a percent sign, a browser and this module could disagree.
_HOST = r"(?P<name>[\w-]+(?:\.[\w-]+)*|\[[0-9a-f:]+\])(?::(?P<port>[0-9]{1,5}))?"
_ABSOLUTE = re.compile(rf"(?:https?:)?//{_HOST}(?:[/?#]|\Z)", re.IGNORECASE)
_LISTED = re.compile(rf"(?P<any>\*\.)?{_HOST}", re.IGNORECASE)


def is_safe_url(url: str) -> bool:
    """Say whether a URL is relative, or has a scheme that runs nothing. A link may have it."""
    scheme = _SCHEME.match(url)
    return scheme is None or scheme[1].lower() in _LINK_SCHEMES


def is_relative(url: str) -> bool:
    """Say whether a URL stays on the host of its page."""
    return not _SCHEME.match(url) and not _NAMES_HOST.match(url)


class Hosts:
    """The other hosts that a page may load from or post to.

    Each is `example.com` (on any port), `example.com:8443`, `*.example.com`, or `*` for all.
    """

    def __init__(self, hosts: Iterable[str] = ()) -> None:
        self.names: tuple[str, ...] = tuple(host.lower() for host in not_one_string(hosts))
        for host in self.names:
            if host != "*" and not _LISTED.fullmatch(host):
                raise ValueError(
                    f"{host!r} is not a host: write it as example.com, example.com:8443 or "
                    "*.example.com, with no scheme or path"
                )

    def allows(self, url: str) -> bool:
        """Say whether the browser may fetch this URL unasked: it is relative, or listed."""
        return is_relative(url) or self.lists(url)

    def lists(self, url: str) -> bool:
        """Say whether this is a web URL on a listed host."""
        found = _ABSOLUTE.match(url)
        if found is None:
            return False
        name = found["name"].lower()
        port = found["port"] or ("80" if url[:5].lower() == "http:" else "443")
        return any(
            spelling.endswith(host[1:]) if host.startswith("*") else spelling == host
            for host in self.names
            for spelling in (name, f"{name}:{port}")
        )
