"""Who takes part, and the command and environment that each one runs with."""

import hashlib
import importlib.metadata
import os
import sys
from dataclasses import dataclass
from pathlib import Path

from . import BenchError
from .results import Settings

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

    def command(self, thinkloop: Path | None, settings: Settings, host: str) -> list[str]:
        """The question is added as the last word."""
        model, steps = settings.model, str(settings.max_steps)
        if self.package:
            return [sys.executable, "-m", "bench.peers", self.name, model, steps, str(settings.context)]
        return [str(thinkloop), "-m", model, "--allow-host", host, "--max-steps", steps, *self.flags]

    def version(self, thinkloop: Path | None) -> str:
        """Results of another version are not resumed. thinkloop changes between releases, so its bytes stand for it."""
        if self.package:
            return f"{self.package} {importlib.metadata.version(self.package)}"
        if thinkloop is None:
            raise BenchError("name the thinkloop binary with --thinkloop PATH.")
        return f"thinkloop {hashlib.sha256(thinkloop.read_bytes()).hexdigest()[:8]}"


CONTESTANTS = {
    contestant.name: contestant
    for contestant in (
        Contestant("thinkloop", "thinkloop"),
        Contestant("thinkloop-calls", "thinkloop, function calling", flags=("--mode", "calls")),
        Contestant("thinkloop-plain", "thinkloop, plain tools", flags=("--without", "passages,handles")),
        Contestant("bare", "Bare function calling", "ollama"),
        Contestant("langchain", "LangChain", "langchain"),
        Contestant("llamaindex", "LlamaIndex", "llama-index-core"),
        Contestant("llamaindex-react", "LlamaIndex, ReAct", "llama-index-core", by_default=False),
        Contestant("smolagents", "smolagents", "smolagents"),
    )
}


def environment(host: str, home: Path) -> dict[str, str]:
    """Point every service at `host`, and keep the user's own settings and proxies out of the result."""
    base = f"http://{host}"
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.upper().startswith(("THINKLOOP_", "OLLAMA_", "LANGCHAIN_", "LANGSMITH_"))
        and not name.upper().endswith("_PROXY")
    }
    served = {f"THINKLOOP_{service}_URL": base for service in ("SEARXNG", "GEOCODING", "WEATHER")}
    dropped = {f"THINKLOOP_{service}_URL": "off" for service in ("DUCKDUCKGO", "BING", "WIKIPEDIA", "WTTR")}
    own = {"OLLAMA_HOST": base, "THINKLOOP_HOME": str(home), "NO_COLOR": "1", "NO_PROXY": "127.0.0.1"}
    own["THINKLOOP_CONFIG"] = "off"
    # LiteLLM looks up a model's details here, and would otherwise ask the default port.
    own["OLLAMA_API_BASE"] = base
    return kept | served | dropped | own | QUIET
