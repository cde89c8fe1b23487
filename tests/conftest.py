import json
import os
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, Phase, settings

from squaredeal.cli.main import main
from squaredeal.engines.choosing import plugins

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=15 if os.environ.get("NUMBA_BOUNDSCHECK") else 45,
    suppress_health_check=list(HealthCheck),
    # A puzzle comes from one seed, so shrinking would not simplify it.
    phases=[Phase.explicit, Phase.generate],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_plugins(monkeypatch):
    """What a test registers goes with it, or a later `bench` would run that too."""
    monkeypatch.setattr(plugins, "registered", dict(plugins.registered))


@pytest.fixture
def work_clock(monkeypatch):
    """Time limits are counted in looks at the clock, so that a test ends alike on any machine.

    Each look takes `step` seconds. A test may set `now` itself.
    """

    def look():
        clock.now += clock.step
        return clock.now

    clock = SimpleNamespace(now=0.0, step=1e-4, perf_counter=look)
    monkeypatch.setattr("squaredeal.clock.time", clock)
    return clock


@pytest.fixture
def cli():
    """Runs a command in this process and checks its exit code, unless that is given as None."""

    def run(*arguments, code=0, stdin=None):
        result = CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)
        assert code in (result.exit_code, None), result.output
        return result

    return run


@pytest.fixture
def cli_json(cli):
    return lambda *arguments, **how: json.loads(cli(*arguments, "--json", **how).stdout)


@pytest.fixture
def write(tmp_path):
    def file_of(content, name="puzzle.txt"):
        content = content if isinstance(content, str | bytes) else json.dumps(content)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return file_of
