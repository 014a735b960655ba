"""The way to Ollama: it gives every contestant the same sampling, and counts what they use."""

import contextlib
import http.client
import json
import select
import socket
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler
from urllib.parse import urlsplit

from . import BenchError

SAMPLING = {"temperature": 0, "seed": 1, "repeat_penalty": 1, "num_predict": 512}
JSON = {"Content-Type": "application/json"}


@dataclass
class Usage:
    """What one task asked of the model.

    Ollama gives its counts in a reply's last line, which a reply that is closed early never gets. There the pieces
    that came count as one token each, and the prompt's size is kept so that the report can estimate its tokens.
    """

    calls: int = 0
    prompt_tokens: int = 0
    generated_tokens: int = 0
    counted_chars: int = 0  # the size of the prompts behind prompt_tokens
    cut_calls: int = 0
    cut_chars: int = 0


class Meter:
    """One task's usage, filled in by the threads that serve its requests."""

    def __init__(self) -> None:
        self.usage = Usage()
        self.first_request: float | None = None
        self.failure: str | None = None
        self._open = 0
        self._changed = threading.Condition()

    @contextlib.contextmanager
    def call(self, prompt_chars: int) -> Iterator["Call"]:
        with self._changed:
            self.first_request = self.first_request or time.monotonic()
            self._open += 1
        call = Call()
        try:
            yield call
        finally:
            with self._changed:
                self._add(call, prompt_chars)
                self._open -= 1
                self._changed.notify_all()

    def _add(self, call: "Call", prompt_chars: int) -> None:
        self.usage.calls += 1
        self.usage.generated_tokens += call.generated_tokens
        if call.prompt_tokens:
            self.usage.prompt_tokens += call.prompt_tokens
            self.usage.counted_chars += prompt_chars
        elif not call.ended:
            self.usage.cut_calls += 1
            self.usage.cut_chars += prompt_chars

    def settle(self) -> None:
        """Wait for the requests of a contestant that has just ended."""
        with self._changed:
            self._changed.wait_for(lambda: self._open == 0, timeout=10)


@dataclass
class Call:
    prompt_tokens: int = 0
    generated_tokens: int = 0
    ended: bool = False

    def take(self, line: bytes) -> None:
        try:
            piece = json.loads(line)
        except ValueError:
            return
        if "error" in piece:
            self.ended = True
        elif piece.get("done"):
            self.ended = True
            self.prompt_tokens = piece.get("prompt_eval_count", 0)
            self.generated_tokens = piece.get("eval_count", self.generated_tokens)
        else:
            self.generated_tokens += 1


class Ollama:
    def __init__(self, host: str, context: int) -> None:
        """`host` is spelled as in OLLAMA_HOST, where the scheme and the port are optional."""
        host = host.strip("\"' ")
        try:
            url = urlsplit(host if "://" in host else f"//{host}")
            self.port = url.port or {"http": 80, "https": 443}.get(url.scheme, 11434)
        except ValueError as error:
            raise BenchError(f"`{host}` is not an address. Set OLLAMA_HOST like 127.0.0.1:11434.") from error
        self.name = url.hostname if url.hostname and url.hostname != "0.0.0.0" else "127.0.0.1"
        self.prefix = url.path.rstrip("/")
        self.secure = url.scheme == "https"
        self.options = SAMPLING | {"num_ctx": context}

    def _connection(self) -> http.client.HTTPConnection:
        return (http.client.HTTPSConnection if self.secure else http.client.HTTPConnection)(self.name, self.port)

    def load(self, model: str) -> None:
        """Bring the model into memory, so that no contestant pays for that."""
        body = json.dumps({"model": model, "messages": [], "stream": False, "options": self.options})
        try:
            with contextlib.closing(self._connection()) as upstream:
                upstream.request("POST", f"{self.prefix}/api/chat", body, JSON)
                reply = upstream.getresponse()
                text = reply.read().decode(errors="replace").strip()
        except (OSError, http.client.HTTPException) as error:
            raise BenchError(
                f"no Ollama answers at {self.name}:{self.port} ({error}). "
                f"Try: OLLAMA_MODEL={model} scripts/with-ollama scripts/benchmark -m {model} …"
            ) from error
        if reply.status != 200:
            raise BenchError(f"Ollama could not load {model}: {text}. If it is missing: ollama pull {model}")

    def forward(self, client: BaseHTTPRequestHandler, body: bytes | None, meter: Meter) -> None:
        if body is None or client.path not in ("/api/chat", "/api/generate"):
            self._relay(client, body, meter, None)
            return
        request = json.loads(body)
        request["options"] = (request.get("options") or {}) | self.options
        # Left to its default, a reasoning model would think for some contestants and not for others.
        request["think"] = False
        prompt = [request.get(part) for part in ("messages", "tools", "prompt")]
        with meter.call(len(json.dumps(prompt, ensure_ascii=False))) as call:
            self._relay(client, json.dumps(request).encode(), meter, call)

    def _relay(self, client: BaseHTTPRequestHandler, body: bytes | None, meter: Meter, call: Call | None) -> None:
        gone = threading.Event()
        try:
            with contextlib.closing(self._connection()) as upstream:
                upstream.request(client.command, self.prefix + client.path, body, JSON)
                with hang_up_together(client.connection, upstream.sock, gone), upstream.getresponse() as reply:
                    kind = reply.getheader("Content-Type", "application/json")
                    send(client, f"HTTP/1.0 {reply.status} {reply.reason}\r\nContent-Type: {kind}\r\n\r\n".encode())
                    for line in reply:
                        if call:
                            call.take(line)
                        send(client, line)
                    if call and not call.ended and not gone.is_set():
                        meter.failure = "the reply broke off"
        except ClientGoneError:
            pass
        except (OSError, http.client.HTTPException) as error:
            if not gone.is_set():
                meter.failure = str(error)


class ClientGoneError(Exception):
    """Tells a failed write to the contestant from a failure of Ollama."""


def send(client: BaseHTTPRequestHandler, data: bytes) -> None:
    try:
        client.wfile.write(data)
    except OSError as error:
        raise ClientGoneError from error


@contextlib.contextmanager
def hang_up_together(client: socket.socket, upstream: socket.socket, gone: threading.Event) -> Iterator[None]:
    """Close `upstream` the moment that `client` closes.

    A failed write would tell too late: Ollama is silent while it reads a prompt or makes an unstreamed reply, and
    the next task would queue behind that work.
    """
    stop, stopped = socket.socketpair()
    # http.client may close its own handle once the headers are in.
    handle = socket.fromfd(upstream.fileno(), upstream.family, upstream.type)

    def watch() -> None:
        # A connection carries one request, which has been read, so all that can still arrive is its end.
        if client in select.select([client, stopped], [], [])[0]:
            gone.set()
            with contextlib.suppress(OSError):
                handle.shutdown(socket.SHUT_RDWR)

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    with stopped, handle:
        try:
            yield
        finally:
            stop.close()
            watcher.join()
