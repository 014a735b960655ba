"""Reads a run file or a lesson's recording into the form that site/player.js draws."""

import html
import json
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
Json = dict[str, Any]
# The player draws only these, beside the requests.
SHOWN = {"question", "step", "context", "reply", "action", "observation", "malformed", "guard", "note", "end"}


def style() -> str:
    return "".join((ROOT / name).read_text(encoding="utf-8") for name in ("src/run/view/look.css", "site/player.css"))


def player(recordings: list[Json]) -> str:
    """The HTML of a player, on one line, so that Markdown leaves it alone."""
    data = html.escape(json.dumps(recordings, ensure_ascii=False))
    return f'<div data-recordings="{data}" data-style="{html.escape(" ".join(style().split()))}"></div>'


def read(path: Path) -> Json:
    header, *lines = (json.loads(line) for line in path.read_text(encoding="utf-8-sig").splitlines() if line.strip())
    events = of_run(lines) if header.get("type") == "run" else of_lesson(header, lines)
    question = next(event["text"] for event in events if event["type"] == "question")
    title = " ".join([f"{path.stem}:", question.splitlines()[0][:60], *header.get("flags", [])])
    # A page that shows this run has these texts.
    marks = [question.splitlines()[0], header["model"], *header.get("flags", [])]
    return {"title": title, "model": header["model"], "date": header["date"][:10], "events": events, "marks": marks}


def of_run(lines: list[Json]) -> list[Json]:
    """Rebuilds each request as docs/run-file.md describes."""
    events: list[Json] = []
    history: list[Json] = []
    prompt: Json = {}
    for event in lines:
        if event["type"] in SHOWN:
            events.append(event)
        if event["type"] == "prompt":
            prompt = event
        elif event["type"] == "message":
            history.append(event["message"])
        elif event["type"] == "rewrite":
            history[event["start"] : event["end"]] = event["with"]
        elif event["type"] == "context":
            tools = [{**tool, "schema": tool.get("schema", tool["params"])} for tool in prompt["tools"]]
            messages = joined([*prompt["messages"], *history])
            events.append({"type": "request", "messages": messages, "tools": tools, "stop": prompt["stop"]})
    return events


def joined(messages: list[Json]) -> list[Json]:
    result: list[Json] = []
    for item in messages:
        if item["role"] == "user" and result and result[-1]["role"] in ("user", "tool"):
            result[-1]["content"] += f"\n\n{item['content']}"
        else:
            result.append({key: item[key] for key in ("role", "content", "calls") if key in item})
    return result


def of_lesson(header: Json, lines: list[Json]) -> list[Json]:
    """A lesson's recording has only requests and replies. A tool's result shows in the next request."""
    events: list[Json] = [{"type": "question", "text": header["question"]}]
    for number, line in enumerate((line for line in lines if "chunks" in line), 1):
        request, last = line["request"], line["chunks"][-1]
        pieces = [message(chunk.get("message") or chunk["choices"][0]["message"]) for chunk in line["chunks"]]
        reply = {
            "content": "".join(piece["content"] for piece in pieces),
            "calls": [call for piece in pieces for call in piece["calls"]],
        }
        functions = [tool["function"] for tool in request.get("tools", [])]
        events += [
            {"type": "step", "number": number},
            {"type": "context", "used": last.get("prompt_eval_count") or last.get("usage", {}).get("prompt_tokens")},
            {
                "type": "request",
                "messages": [message(item) for item in request["messages"]],
                "tools": [{**function, "schema": function["parameters"]} for function in functions],
                "stop": request.get("options", request).get("stop", []),
            },
            {"type": "reply", "reply": reply},
        ]
    return events


def message(sent: Json) -> Json:
    calls = []
    for call in sent.get("tool_calls") or []:
        arguments = call["function"]["arguments"]
        text = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
        calls.append({"tool": call["function"]["name"], "input": text})
    return {"role": sent.get("role"), "content": sent.get("content") or "", "calls": calls}
