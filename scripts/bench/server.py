"""One loopback server that is a collection's SearXNG and its pages. Other requests go to the proxy."""

import contextlib
import html
import json
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from .pages import Collection
from .proxy import Meter, Ollama


class Handler(BaseHTTPRequestHandler):
    # Otherwise small writes wait for an acknowledgement, and the delay is booked to the contestant.
    disable_nagle_algorithm = True

    def log_message(self, format: str, *args: object) -> None:
        pass

    def body(self) -> bytes:
        return self.rfile.read(int(self.headers.get("Content-Length", 0)))

    def reply(self, body: object, status: int = 200, kind: str = "application/json") -> None:
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        with contextlib.suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", f"{kind}; charset=utf-8")
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)


@contextlib.contextmanager
def serving(server: ThreadingHTTPServer) -> Iterator[str]:
    """Run `server` in the background, and give its host and port."""
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with server:
        try:
            yield f"127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class WebServer(ThreadingHTTPServer):
    def __init__(self, collection: Collection, ollama: Ollama) -> None:
        super().__init__(("127.0.0.1", 0), WebHandler)
        self.collection, self.ollama, self.meter = collection, ollama, Meter()


class WebHandler(Handler):
    server: WebServer

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        if url.path == "/search":
            self.search(dict(parse_qsl(url.query)).get("q", ""))
        elif url.path.startswith("/api/"):
            self.server.ollama.forward(self, None, self.server.meter)
        else:
            self.page(url.path.removeprefix("/page/"))

    def do_POST(self) -> None:
        self.server.ollama.forward(self, self.body(), self.server.meter)

    def search(self, query: str) -> None:
        hits = []
        for number in self.server.collection.search(query):
            page, url = (
                self.server.collection.pages[number],
                f"http://127.0.0.1:{self.server.server_port}/page/{number}",
            )
            hits.append({"title": page.title, "content": page.snippet(query), "url": url})
        self.reply({"query": query, "results": hits})

    def page(self, number: str) -> None:
        pages = self.server.collection.pages
        if not number.isdecimal() or int(number) >= len(pages):
            self.reply("Not found", 404, "text/plain")
            return
        title = html.escape(pages[int(number)].title, quote=False)
        text = "".join(f"<p>{html.escape(line, quote=False)}</p>" for line in pages[int(number)].body)
        self.reply(f"<!doctype html><title>{title}</title><article><h1>{title}</h1>{text}</article>", kind="text/html")
