"""The book's mdBook preprocessor. It makes chapters of the repository's own pages, so that no page has a copy.

A Chinese page goes under zh/, and the manual under manual/. Any other file that a page links to becomes a page under
source/, so the site needs no address of a repository.
"""

import base64
import json
import mimetypes
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import recordings
from recordings import ROOT

CHINESE = ".zh-CN.md"
# Each part's title in English and Chinese, and its English pages.
PARTS = [
    ("", "", ["README.md", "docs/setup.md"]),
    ("The course", "课程", ["lessons/README.md", "lessons/[0-9]*/README.md", "exercises/README.md"]),
    ("Look inside", "深入内部", ["docs/playground.md", "docs/x-ray.md", "docs/gallery.md", "lessons/production.md"]),
    ("Your own agent", "你自己的智能体", ["my-agent/README.md", "lessons/project.md"]),
    ("Appendix", "附录", ["lessons/teaching.md", "lessons/glossary.md", "lessons/references.md"]),
]
# Code comes first, so that what looks like a link inside it is passed over.
# A fence ends at its own indentation, because a model's reply inside it may hold a fence too.
LINK = re.compile(r"(?ms)^( *)```.*?^\1```|`[^`\n]*`|\]\((?P<file>[^)\s#:]+)(?P<anchor>#[^)\s]*)?\)")
# A longer recording is a measurement, and no run to step through.
MAX_REQUESTS = 7
LANGUAGES = {".rs": "rust", ".py": "python", ".toml": "toml", ".json": "json", ".jsonl": "json"}


def read(file: Path) -> str:
    return file.read_text(encoding="utf-8-sig")


def chinese(page: Path) -> Path:
    return page.with_name(page.stem + CHINESE)


def with_player(page: Path, text: str) -> str:
    """A lesson's page, with its recordings after its second section, "Predict, then run"."""
    is_chinese = page.name.endswith(CHINESE)
    paths = sorted(page.parent.glob("recordings/*.jsonl"))
    runs = [recordings.read(path) for path in paths if is_chinese or not path.stem.endswith("-zh")]
    runs = [run for run in runs if sum(event["type"] == "request" for event in run["events"]) <= MAX_REQUESTS]
    if not runs:
        return text
    sections = text.split("\n## ")
    # The run that the section shows comes first.
    runs.sort(key=lambda run: not all(part in sections[2] for part in run["marks"]))
    title = "一步步看录制的运行" if is_chinese else "Step through a recorded run"
    sections[2] += f"\n<details>\n<summary>{title}</summary>\n\n{recordings.player(runs)}\n\n</details>\n"
    return "\n## ".join(sections)


class Book:
    def __init__(self) -> None:
        # Where in the book each file is.
        self.places: dict[Path, str] = {}
        # The table of contents: titles of parts, and files.
        self.contents: list[str | Path] = []

    def add(self, file: Path, place: str) -> None:
        self.places[file] = place
        self.contents.append(file)

    def add_course(self, in_chinese: bool) -> None:
        for english_title, chinese_title, patterns in PARTS:
            if english_title:
                self.contents.append(chinese_title if in_chinese else english_title)
            for pattern in patterns:
                # A pattern that matches nothing stands for itself, and is then reported as missing.
                for page in sorted(ROOT.glob(pattern)) or [ROOT / pattern]:
                    place = page.relative_to(ROOT).as_posix().replace("README.md", "index.md")
                    if in_chinese:
                        self.add(chinese(page), f"zh/{place}")
                    else:
                        self.add(page, place)

    def add_manual(self) -> None:
        self.contents.append("The manual · 手册（英文）")  # noqa: RUF001
        in_order = read(ROOT / "README.md").partition("## The manual")[2]
        pages = [page for page in sorted(ROOT.glob("docs/*.md")) if page not in self.places]
        # A page that the README does not list comes last.
        for page in sorted(pages, key=lambda page: len(in_order.partition(f"docs/{page.name}")[0])):
            self.add(page, f"manual/{page.name}")

    def relink(self, page: Path, found: re.Match[str]) -> str:
        if not found["file"]:
            return found[0]
        target = (page.parent / found["file"]).resolve()
        if not target.exists():
            sys.exit(f"{page.relative_to(ROOT)} links to {found['file']}, which is not there. Fix the link.")
        kind = mimetypes.guess_type(target)[0] or ""
        if kind.startswith("image/"):
            return f"](data:{kind};base64,{base64.b64encode(target.read_bytes()).decode()})"
        if target not in self.places:
            self.add(target, f"source/{target.relative_to(ROOT).as_posix().removesuffix('.md')}.md")
        way = Path(os.path.relpath(self.places[target], Path(self.places[page]).parent)).as_posix()
        return f"]({way}{found['anchor'] or ''})"

    def markdown(self, file: Path) -> str:
        name = file.relative_to(ROOT).as_posix()
        if file.is_dir():
            entries = sorted(entry.name for entry in file.iterdir() if entry.name not in ("target", "__pycache__"))
            text = f"# {name}/\n\n" + "".join(f"- [`{entry}`]({file.name}/{entry})\n" for entry in entries)
        elif file.suffix == ".md":
            text = read(file)
        else:
            return f"# {name}\n\n``````{LANGUAGES.get(file.suffix, 'text')}\n{read(file).rstrip()}\n``````\n"
        text = LINK.sub(lambda found: self.relink(file, found), text)
        return with_player(file, text) if file.name.startswith("README") else text

    def item(self, entry: str | Path) -> dict[str, object]:
        if isinstance(entry, str):
            return {"PartTitle": entry}
        text, place = self.markdown(entry), self.places[entry]
        name = text.partition("\n")[0].removeprefix("# ")
        chapter = {"name": name, "content": text, "path": place, "source_path": place}
        return {"Chapter": {**chapter, "number": None, "sub_items": [], "parent_names": []}}


def get_mermaid() -> None:
    """mdbook-mermaid carries the library that draws the diagrams. Git ignores our copy of it."""
    library = ROOT / "book/mermaid.min.js"
    if library.exists():
        return
    if not shutil.which("mdbook-mermaid"):
        print("The diagrams will be shown as text. Install mdbook-mermaid to have them drawn.", file=sys.stderr)
        return
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "book.toml").write_text("[book]\n")
        subprocess.run(["mdbook-mermaid", "install", folder], check=True, capture_output=True)
        shutil.copy(Path(folder, library.name), library)


def main() -> None:
    if sys.argv[1:2] == ["supports"]:
        return
    context, _ = json.load(sys.stdin.buffer)
    if context["mdbook_version"].startswith("0.4."):
        sys.exit("The book needs mdBook 0.5 or later. docs/contributing.md says how to get it.")
    get_mermaid()
    book = Book()
    book.add_course(in_chinese=False)
    book.add_course(in_chinese=True)
    book.add_manual()
    # The contents grow as this goes through them, by the files that the pages link to.
    json.dump({"items": [book.item(entry) for entry in book.contents]}, sys.stdout)


if __name__ == "__main__":
    main()
