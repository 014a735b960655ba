"""The three plain tools that every peer gets. The frameworks build their schemas from these docstrings."""

import html
import json
import math
import os
import re
import urllib.request
from collections.abc import Callable
from urllib.parse import quote

# The collection's server is also the way to Ollama.
BASE = os.environ["OLLAMA_HOST"]
LONGEST_PAGE = 6000  # characters; a whole article would overflow the window


def get(url: str) -> str:
    if not url.startswith(BASE + "/"):
        raise OSError("no such page")
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as reply:
        return str(reply.read().decode())


def clean(text: object) -> str:
    return str(text).strip().strip("'\"")


def calculator(expression: str) -> str:
    """Evaluate a mathematical expression.

    Args:
        expression: The expression, such as 2 * (3 + 4).
    """
    source = re.sub(r"(?<=\d),(?=\d{3})", "", clean(expression)).replace("^", "**")
    # Only arithmetic gets as far as eval.
    if not re.fullmatch(r"(?:[\d\s.,+\-*/%()]|sqrt|pow|abs)+", source):
        return "Error: not a valid expression"
    try:
        return f"{eval(source, {'__builtins__': {}, 'sqrt': math.sqrt, 'pow': math.pow, 'abs': abs}):.12g}"
    except Exception as error:
        return f"Error: {error}"


def search(query: str) -> str:
    """Search the web. Returns titles, snippets and URLs.

    Args:
        query: What to search for.
    """
    hits = json.loads(get(f"{BASE}/search?format=json&q={quote(clean(query))}"))["results"][:5]
    return "\n".join(f"{hit['title']}: {hit['content']} ({hit['url']})" for hit in hits) or "No results."


def read_web(url: str) -> str:
    """Read the text of a web page.

    Args:
        url: The page's URL.
    """
    try:
        text = html.unescape(" ".join(re.findall(r"<p>(.*?)</p>", get(clean(url)), re.DOTALL)))
    except Exception as error:
        return f"Error: {error}"
    return text[:LONGEST_PAGE]


TOOLS: list[Callable[..., str]] = [calculator, search, read_web]
