"""Answer one question with another framework's stock agent: python -m bench.peers NAME MODEL STEPS CONTEXT QUESTION.

Each peer imports its framework itself, so that it pays for no other's start-up time and memory. The step limit goes
into each framework's own setting. smolagents then asks once more for a last answer, and may keep it.
"""

import contextlib
import sys
from collections.abc import Callable
from dataclasses import dataclass

from .tools import BASE, TOOLS

# Clients give up after 30 s or so by default. Only the runner's time limit should end a task.
PATIENCE = 86_400


@dataclass
class Job:
    model: str
    steps: int
    context: int
    question: str


def langchain(job: Job) -> object:
    """`create_agent` over ChatOllama's tool calls, which LangChain 1 recommends in place of the classic ReAct agent."""
    from langchain.agents import create_agent
    from langchain.agents.middleware import ModelCallLimitMiddleware
    from langchain.tools import tool
    from langchain_ollama import ChatOllama

    agent = create_agent(
        ChatOllama(model=job.model, base_url=BASE, num_ctx=job.context),
        [tool(function, parse_docstring=True) for function in TOOLS],
        middleware=[ModelCallLimitMiddleware(run_limit=job.steps, exit_behavior="error")],
    )
    answer = ""
    for state in agent.stream({"messages": [{"role": "user", "content": job.question}]}, stream_mode="values"):
        state["messages"][-1].pretty_print()
        answer = state["messages"][-1].text
    return answer


def smolagents(job: Job) -> object:
    """CodeAgent over LiteLLMModel with `ollama_chat/`, as in its guided tour."""
    from smolagents import CodeAgent, LiteLLMModel, tool

    llm = LiteLLMModel(f"ollama_chat/{job.model}", api_base=BASE, num_ctx=job.context, timeout=PATIENCE)
    return CodeAgent([tool(function) for function in TOOLS], llm, max_steps=job.steps).run(job.question)


def main() -> None:
    name, model, steps, context, question = sys.argv[1:]
    peers: dict[str, Callable[[Job], object]] = {"langchain": langchain, "smolagents": smolagents}
    # Standard output is for the answer alone.
    with contextlib.redirect_stdout(sys.stderr):
        answer = peers[name](Job(model, int(steps), int(context), question))
    print("" if answer is None else answer)


if __name__ == "__main__":
    main()
