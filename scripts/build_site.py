"""Writes the playground and the front pages: build_site.py WASM FOLDER. scripts/site calls this."""

import base64
import gzip
import hashlib
import html
import json
import os
import sys
import tomllib
from pathlib import Path
from string import Template

import recordings
from recordings import ROOT

MAX_GZIPPED = 1_500_000
# The runs that the challenges of playground/page/words.js name.
SHOWN = ["data/demo/??-[23].jsonl", "gallery/*.jsonl", "lessons/08_calls/recordings/lamps.jsonl"]


def read(*names: str) -> str:
    return "".join((ROOT / name).read_text(encoding="utf-8") for name in names)


def playground(wasm: Path) -> str:
    script = read("site/player.js", *(f"playground/page/{name}.js" for name in ("words", "loop", "ollama", "page")))
    paths = [path for pattern in SHOWN for path in sorted(ROOT.glob(pattern)) if f'"{path.stem}"' in script]
    data = {
        "wasm": base64.b64encode(gzip.compress(wasm.read_bytes(), mtime=0)).decode(),
        "recordings": {path.stem: recordings.read(path) for path in paths},
        # With the site's address, a copy that is handed out alone still links to the lessons.
        "site": os.environ.get("SITE_URL", ".").rstrip("/") + "/",
    }
    return Template(read("playground/page/page.html")).substitute(
        style=recordings.style() + read("playground/page/page.css"),
        script=script,
        script_hash="sha256-" + base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=json.dumps(data, ensure_ascii=False).replace("<", "\\u003c"),
    )


def front_page(words: dict[str, str]) -> str:
    return Template(read("site/front.html")).substitute(
        {name: html.escape(text) for name, text in words.items()},
        style=recordings.style() + read("site/front.css"),
        script=read("site/player.js"),
        player=recordings.player([recordings.read(ROOT / words["recording"])]),
    )


def main(wasm: Path, folder: Path) -> None:
    page = playground(wasm).encode()
    size = len(gzip.compress(page))
    print(f"playground.html has {len(page):,} bytes, and {size:,} gzipped.")
    if size > MAX_GZIPPED:
        sys.exit(f"That is over {MAX_GZIPPED:,}. Look for a crate or a recording that it can do without.")
    (folder / "playground.html").write_bytes(page)
    for words in tomllib.loads(read("site/front.toml")).values():
        (folder / words["page"]).write_bytes(front_page(words).encode())


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
