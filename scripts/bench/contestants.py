"""Who takes part, and the command and environment that each one runs with."""

import hashlib
import importlib.metadata
import os
import sys
from dataclasses import dataclass
from pathlib import Path

from .results import Settings
from .tasks import Task, TaskFile, runs

BASELINE = "one-call"
SERVICES = ("DUCKDUCKGO", "BING", "WIKIPEDIA", "GEOCODING", "WEATHER", "WTTR")

# No peer reports home or fetches price lists, which would also count as start-up time.
QUIET = {
    "DO_NOT_TRACK": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_OFFLINE": "1",
    "LANGCHAIN_TRACING_V2": "false",
    "LANGSMITH_TRACING": "false",
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
    "LITELLM_LOCAL_AUTOROUTER_PRESETS": "True",
    "LITELLM_LOCAL_BLOG_POSTS": "True",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_LOCAL_POLICY_TEMPLATES": "True",
    "OTEL_SDK_DISABLED": "true",
}


@dataclass(frozen=True)
class Contestant:
    name: str
    label: str
    package: str | None = None  # a peer's; thinkloop has none
    flags: tuple[str, ...] = ()
    by_default: bool = True

    def command(self, file: TaskFile, task: Task, settings: Settings, host: str) -> list[str]:
        model, steps, context = settings.model, str(settings.max_steps), str(settings.context)
        if self.package:
            return [sys.executable, "-m", "bench.peers", self.name, model, steps, context, task.question]
        thinkloop = [str(file.thinkloop)]
        common = ["-m", model, "--context", context, "--allow-host", host, *self.flags]
        if self.name == BASELINE:
            return [*thinkloop, "eval", str(file.path), "--skip", str(task.number - 1), "--first", "1", *common]
        return [*thinkloop, *common, "--max-steps", steps, f"--prompt={task.question}"]

    def answer(self, printed: str) -> str:
        return (runs(printed)[0]["answer"] or "") if self.name == BASELINE and printed else printed

    def version(self, thinkloop: Path) -> str:
        """Results of another version are not resumed. thinkloop changes between releases, so its bytes stand for it."""
        if self.package:
            return f"{self.package} {importlib.metadata.version(self.package)}"
        return f"thinkloop {hashlib.sha256(thinkloop.read_bytes()).hexdigest()[:8]}"


CONTESTANTS = {
    contestant.name: contestant
    for contestant in (
        Contestant("thinkloop", "thinkloop"),
        Contestant("thinkloop-calls", "thinkloop, function calling", flags=("--mode", "calls"), by_default=False),
        Contestant("thinkloop-standard", "thinkloop, standard", flags=("--profile", "standard"), by_default=False),
        Contestant(BASELINE, "One call, no agent", flags=("--baseline-only", "--json")),
        Contestant("langchain", "LangChain", "langchain"),
        Contestant("smolagents", "smolagents", "smolagents"),
    )
}


def environment(host: str, home: Path) -> dict[str, str]:
    """Point the search and the model at `host`, and keep the user's own settings and proxies out of the result."""
    base = f"http://{host}"
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.upper().startswith(("THINKLOOP_", "OLLAMA_", "LANGCHAIN_", "LANGSMITH_"))
        and not name.upper().endswith("_PROXY")
    }
    served = {"THINKLOOP_SEARXNG_URL": base}
    dropped = {f"THINKLOOP_{service}_URL": "off" for service in SERVICES}
    own = {"OLLAMA_HOST": base, "THINKLOOP_HOME": str(home), "NO_COLOR": "1", "NO_PROXY": "127.0.0.1"}
    own["THINKLOOP_CONFIG"] = "off"
    # LiteLLM looks up a model's details here, and would otherwise ask the default port.
    own["OLLAMA_API_BASE"] = base
    return kept | served | dropped | own | QUIET
