"""A collection of pages with full-text search. It is no part of thinkloop, so it favours no contestant."""

import gzip
import json
import re
import sqlite3
import threading
import zlib
from dataclasses import dataclass
from pathlib import Path

from . import BenchError

HITS = 8
SNIPPET, CHINESE_SNIPPET = 200, 80  # characters, about what a search engine shows
HAN = "[\u4e00-\u9fff]"
SENTENCE_END = re.compile(r'(?<=[a-z0-9)"]{2}[.!?]) (?=[A-Z])|(?<=[\u3002\uff01\uff1f])')
FILLER = {"the", "of", "a", "an", "is", "in", "was", "who", "what", "how", "by", "with", "and"}


@dataclass(frozen=True)
class Page:
    title: str
    body: list[str]

    def snippet(self, query: str) -> str:
        """The text from the sentence that has most of what the query asks beyond the title."""
        wanted = set(terms(query)) - set(terms(self.title))
        sentences = SENTENCE_END.split(" ".join(self.body))
        shared = [len(wanted.intersection(terms(sentence))) for sentence in sentences]
        start = shared.index(max(shared))
        text = " ".join(sentences[start : start + 3])
        room = CHINESE_SNIPPET if re.search(HAN, self.title) else SNIPPET
        return f"{text[:room]} ..." if len(text) > room else text


def terms(text: str) -> list[str]:
    """Words. Chinese has no spaces, so there each pair of neighbouring characters is one."""
    found = [word for word in re.findall(r"\w+", re.sub(HAN, " ", text.lower())) if word not in FILLER]
    for run in re.findall(f"{HAN}+", text):
        found += [run[at : at + 2] for at in range(max(1, len(run) - 1))]
    return found


class Collection:
    def __init__(self, path: Path) -> None:
        self.pages = read(path)
        self._lock = threading.Lock()
        self._index = sqlite3.connect(":memory:", check_same_thread=False)
        self._index.execute("create virtual table pages using fts5(title, body, tokenize='porter unicode61')")
        for number, page in enumerate(self.pages):
            row = (number, " ".join(terms(page.title)), " ".join(terms(" ".join(page.body))))
            self._index.execute("insert into pages(rowid, title, body) values (?, ?, ?)", row)

    def search(self, query: str) -> list[int]:
        """The numbers of the best pages. A word in the title counts five times."""
        any_term = " OR ".join(f'"{term}"' for term in sorted(set(terms(query))))
        select = "select rowid from pages where pages match ? order by bm25(pages, 5, 1) limit ?"
        with self._lock:
            return [number for (number,) in self._index.execute(select, (any_term or '""', HITS))]


def read(path: Path) -> list[Page]:
    remedy = 'Give each page a line of UTF-8, like {"title": "…", "body": ["a paragraph"]}.'
    data = path.read_bytes()
    try:
        lines = (gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data).splitlines()
    except (OSError, EOFError, zlib.error) as error:
        raise BenchError(f"{path} cannot be unpacked ({error}). Get the file again.") from error
    pages = []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            body = row["body"].splitlines() if isinstance(row["body"], str) else row["body"]
            pages.append(Page(str(row["title"]), [str(paragraph) for paragraph in body]))
        except (ValueError, KeyError, TypeError) as error:
            raise BenchError(f"line {number} of {path} is not a page. {remedy}") from error
    if not pages:
        raise BenchError(f"{path} has no pages. {remedy}")
    return pages
