"""The benchmark. Start it with scripts/benchmark.

runner.py gives each task (tasks.py) to each contestant (contestants.py; peers.py and tools.py are the
other frameworks) as a measured process (process.py). server.py plays the web (pages.py), proxy.py meters the model.
results.py keeps the outcomes, which report.py and chart.py show. overhead.py measures thinkloop alone.
"""


class BenchError(Exception):
    """A problem that the user can fix. The message says how."""
