"""`tagfeed view`: serves a live page on loopback, and prints what its forms post."""

import threading
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import tee

from tagfeed import tokui
from tagfeed._cli.arguments import add_input, limits, port
from tagfeed._cli.console import chunks, say, say_json
from tagfeed._cli.render import add_hosts, title
from tagfeed._errors import past_limit

_MAX_TOTAL = 64 * 1_048_576
_LONGEST_POST = 16 * 1_048_576


class _Broadcast:
    """The patches so far. Each visitor gets all of them, and then the rest as they come."""

    def __init__(self) -> None:
        self.final: str | None = None  # Once the input has ended, its HTML.
        self._lines: list[str] = []
        self._changed = threading.Condition()

    def send(self, line: str, final: str | None = None) -> None:
        with self._changed:
            self._lines.append(line)
            self.final = final
            self._changed.notify_all()

    def __iter__(self) -> Iterator[str]:
        sent, over = 0, False
        while not over:
            with self._changed:
                while sent == len(self._lines):
                    self._changed.wait()
                fresh, over = self._lines[sent:], self.final is not None
            sent += len(fresh)
            yield "".join(fresh)


def _handler(broadcast: _Broadcast, options: Namespace) -> type[BaseHTTPRequestHandler]:
    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def handle(self) -> None:
            with suppress(ConnectionError):  # The visitor left.
                super().handle()

        def is_foreign(self) -> bool:
            """Another name for this address would be a web page reading it through DNS."""
            host = self.headers.get("Host", "")
            is_own = host.partition(":")[0] in ("127.0.0.1", "localhost")
            return not is_own or self.headers.get("Origin") not in (None, f"http://{host}")

        def do_GET(self) -> None:
            if self.is_foreign():
                self.send_error(HTTPStatus.FORBIDDEN)
            elif self.path == "/patches":
                self.stream("application/x-ndjson", broadcast)
            elif self.path == "/":
                html = broadcast.final
                patches = "/patches" if html is None else None
                page = tokui.page(html or "", title(options), patches=patches, hosts=options.hosts)
                self.stream("text/html", page)
            else:
                self.send_error(HTTPStatus.NOT_FOUND)

        def do_POST(self) -> None:
            length = self.headers.get("Content-Length", "")
            if self.is_foreign():
                self.send_error(HTTPStatus.FORBIDDEN)
            elif not length.isdecimal() or float(length) > _LONGEST_POST:
                self.send_error(HTTPStatus.BAD_REQUEST, "No length, or too long")
            else:
                say_json(asdict(tokui.read_post(self.rfile.read(int(length)))))
                self.send_response(HTTPStatus.NO_CONTENT)  # So the page stays as it is.
                self.end_headers()

        def stream(self, kind: str, texts: Iterable[str]) -> None:
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", f"{kind}; charset=utf-8")
            self.send_header("Transfer-Encoding", "chunked")
            self.send_header("Cache-Control", "no-store")
            self.send_header("X-Content-Type-Options", "nosniff")
            self.end_headers()
            for text in texts:
                if data := text.encode(errors="replace"):
                    self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
            self.wfile.write(b"0\r\n\r\n")

        def log_message(self, format: str, *args: object) -> None:
            """Requests are not logged."""

    return Handler


def add_arguments(command: ArgumentParser) -> None:
    add_input(command, "max_depth", "max_content", "max_total")
    add_hosts(command)
    command.add_argument("--port", type=port, default=0, help="default: any that is free")


def run(options: Namespace) -> int:
    given = limits(options)
    max_total = given.pop("max_total", _MAX_TOTAL)
    source, copy = tee(chunks(options))
    broadcast = _Broadcast()
    server = ThreadingHTTPServer(("127.0.0.1", options.port), _handler(broadcast, options))
    serving = threading.Thread(target=server.serve_forever, daemon=True)
    serving.start()
    say(f"Serving http://127.0.0.1:{server.server_port}/ until Ctrl-C")
    with suppress(KeyboardInterrupt):
        size = 0
        for patch in tokui.patches(source, hosts=options.hosts, **given):
            size += len(patch.html)
            if size > max_total:
                raise past_limit("max_total", max_total, "the page is too long to keep")
            broadcast.send(patch.json())
        broadcast.send("", final=tokui.render("".join(copy), hosts=options.hosts, **given))
        while serving.is_alive():
            serving.join(0.5)
    return 0
