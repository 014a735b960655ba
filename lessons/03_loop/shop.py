"""For agent.py: shop.rs in Python, and where the model is."""

import ast
import operator
import os
import time

# Ollama speaks the OpenAI-compatible API too, so one request serves both.
OLLAMA = (os.getenv("OLLAMA_HOST") or "127.0.0.1:11434").rstrip("/")
HOSTED = os.getenv("OPENAI_BASE_URL", "").rstrip("/")
URL = HOSTED or (f"{OLLAMA}/v1" if "://" in OLLAMA else f"http://{OLLAMA}/v1")
MODEL = os.getenv("THINKLOOP_MODEL" if HOSTED else "OLLAMA_MODEL") or "qwen3.5:4b"
KEY = os.getenv("OPENAI_API_KEY", "").strip() if HOSTED else ""
HEADERS = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {KEY}"} if KEY else {})
# A small model needs limits. A hosted one may refuse these settings.
OPTIONS = {} if HOSTED else {"temperature": 0, "max_tokens": 200, "reasoning_effort": "none"}
ADVICE = "Start Ollama and name its model in OLLAMA_MODEL, or set OPENAI_BASE_URL, OPENAI_API_KEY and THINKLOOP_MODEL."

PROMPT = """\
Answer the question. Use tools, and never guess.
- Price[item]: the price of one item
- Calculator[expression]: arithmetic
- Today[]: the date
- Finish[answer]: your final answer
Reply with one Thought line and one Action line."""

PRICES = {"mug": 7, "lamp": 43, "chair": 129, "杯子": 7, "台灯": 43, "椅子": 129}
OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}


def opening(question: str) -> list[dict[str, str]]:
    """How every conversation opens: the prompt, one made-up example, and the real question."""
    turns = [
        ("system", PROMPT),
        ("user", "What do 12 mugs cost?"),
        ("assistant", "Thought: I need the price.\nAction: Price[mug]"),
        ("user", "Observation: 7 euros"),
        ("assistant", "Thought: Now I multiply.\nAction: Calculator[12 * 7]"),
        ("user", "Observation: 84"),
        ("assistant", "Thought: I know the answer.\nAction: Finish[12 mugs cost 84 euros.]"),
        ("user", question),
    ]
    return [{"role": role, "content": content} for role, content in turns]


def run(tool: str, text: str) -> str:
    """Runs the tool that the model named, and returns what the model should be told."""
    if tool == "Price":
        price = PRICES.get(text.lower().rstrip("s"))
        return f"{price} euros" if price else "Nothing found. Try Price again."
    if tool == "Calculator":
        try:
            return f"{calculate(ast.parse(text, mode='eval').body):.15g}"
        except (SyntaxError, ValueError, ArithmeticError, RecursionError):
            return f"Error: cannot calculate `{text}`. Use only numbers and + - * / ( )."
    if tool == "Today":
        return time.strftime("%A, %Y-%m-%d")
    return f"Error: there is no tool called {tool}. Use Price, Calculator, Today or Finish."


def calculate(node: ast.expr) -> float:
    """Never `eval` what a model wrote: that would let it run any Python."""
    match node:
        case ast.Constant(int() | float() as number):
            return float(number)
        case ast.UnaryOp(ast.USub(), operand):
            return -calculate(operand)
        case ast.BinOp(left, sign, right) if type(sign) in OPERATORS:
            return float(OPERATORS[type(sign)](calculate(left), calculate(right)))
    raise ValueError("not arithmetic")


def show(text: str) -> None:
    """A model's text could hold codes that command the terminal, so they are left out."""
    print("".join(character for character in text if character.isprintable() or character == "\n"), flush=True)
