"""Lesson 3's main.rs in Python. The prompt, the tools and the settings are in shop.py."""

import json
import re
import sys
from urllib.request import Request, urlopen

import shop


def chat(messages: list[dict[str, str]]) -> str:
    body = json.dumps({"model": shop.MODEL, "messages": messages, **shop.OPTIONS}).encode()
    try:
        with urlopen(Request(f"{shop.URL}/chat/completions", body, shop.HEADERS), timeout=900) as response:
            reply: str = json.load(response)["choices"][0]["message"]["content"] or ""
    except (OSError, ValueError, LookupError) as error:
        sys.exit(f"No reply from {shop.MODEL} at {shop.URL}: {error}\n{shop.ADVICE}")
    return reply.split("Observation:")[0]  # The stop word. Some services refuse one, so we cut it ourselves.


history = shop.opening(" ".join(sys.argv[1:]) or "What do 37 lamps cost?")
shop.show(f"Question: {history[-1]['content']}")
for _ in range(5):
    # Think: the model reads everything so far, and writes its next move.
    reply = chat(history)
    shop.show(reply.strip())
    history.append({"role": "assistant", "content": reply})

    # Act: it is either done, or it wants a tool.
    action = re.search(r"Action:(.*?)\[(.*?)\]", reply, re.DOTALL) or sys.exit("The reply has no action.")
    tool, text = action[1].strip(), action[2].strip()
    if tool == "Finish":
        shop.show(f"Answer: {text}")
        sys.exit()

    # Observe: the result joins the history, and the model gets another turn.
    observation = f"Observation: {shop.run(tool, text)}"
    shop.show(observation)
    history.append({"role": "user", "content": observation})
sys.exit("Out of steps, with no answer.")
