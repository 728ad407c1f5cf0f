"""`tagfeed view`: serves a page on loopback that grows as the input arrives."""

import threading
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tagfeed import tokui
from tagfeed._cli.arguments import add_input, limits, port
from tagfeed._cli.console import chunks, say
from tagfeed._cli.render import title
from tagfeed._errors import past_limit

_MAX_TOTAL = 64 * 1_048_576


class _Broadcast:
    """The HTML so far. Each visitor gets all of it, and then the rest as it comes."""

    def __init__(self) -> None:
        self._fragments: list[str] = []
        self._over = False
        self._changed = threading.Condition()

    def send(self, html: str, over: bool = False) -> None:
        with self._changed:
            self._fragments.append(html)
            self._over = over
            self._changed.notify_all()

    def __iter__(self) -> Iterator[str]:
        sent, over = 0, False
        while not over:
            with self._changed:
                while sent == len(self._fragments):
                    self._changed.wait()
                fresh, over = self._fragments[sent:], self._over
            sent += len(fresh)
            yield "".join(fresh)


def _handler(broadcast: _Broadcast, page_title: str) -> type[BaseHTTPRequestHandler]:
    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def handle(self) -> None:
            with suppress(ConnectionError):  # The visitor left.
                super().handle()

        def do_GET(self) -> None:
            # Another name for this address would be a web page reading it through DNS.
            if self.headers.get("Host", "").partition(":")[0] not in ("127.0.0.1", "localhost"):
                return self.send_error(HTTPStatus.FORBIDDEN)
            if self.path != "/":
                return self.send_error(HTTPStatus.NOT_FOUND)
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Transfer-Encoding", "chunked")
            self.send_header("Cache-Control", "no-store")
            self.send_header("X-Content-Type-Options", "nosniff")
            self.end_headers()
            for html in tokui.page(broadcast, page_title):
                if data := html.encode(errors="replace"):
                    self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
            self.wfile.write(b"0\r\n\r\n")
            return None

        def log_message(self, format: str, *args: object) -> None:
            """Requests are not logged."""

    return Handler


def add_arguments(command: ArgumentParser) -> None:
    add_input(command, "max_depth", "max_content", "max_total")
    command.add_argument("--port", type=port, default=0, help="default: any that is free")


def run(options: Namespace) -> int:
    given = limits(options)
    max_total = given.pop("max_total", _MAX_TOTAL)
    fragments = tokui.fragments(chunks(options), **given)
    broadcast = _Broadcast()
    server = ThreadingHTTPServer(("127.0.0.1", options.port), _handler(broadcast, title(options)))
    serving = threading.Thread(target=server.serve_forever, daemon=True)
    serving.start()
    say(f"Serving http://127.0.0.1:{server.server_port}/ until Ctrl-C")
    with suppress(KeyboardInterrupt):
        size = 0
        for html in fragments:
            size += len(html)
            if size > max_total:
                raise past_limit("max_total", max_total, "the page is too long to keep")
            broadcast.send(html)
        broadcast.send("", over=True)
        while serving.is_alive():
            serving.join(0.5)
    return 0
