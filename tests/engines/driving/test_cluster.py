import os
import re
import signal
import socket
import subprocess
import sys
import threading

import dask
import pytest
from distributed import Client, LocalCluster

import squaredeal
from common import COUNT_5X5, COUNT_SIX, EXAMPLES, ROOT, SIX_ON_4X6, posix_only, wait_for
from squaredeal.engines.driving.cluster import _Watcher

pytestmark = pytest.mark.slow


def local_cluster(workers):
    where = dict.fromkeys(["dashboard_address", "worker_dashboard_address"], "127.0.0.1:0")
    return LocalCluster(n_workers=workers, threads_per_worker=1, host="127.0.0.1", **where)


@pytest.fixture(scope="module")
def client():
    with local_cluster(2) as cluster, Client(cluster) as client:
        yield client


@pytest.mark.parametrize(
    ("arguments", "count"),
    [(["5x5"], COUNT_5X5), ([EXAMPLES / "framed-7x7.txt", "--border", 0], 20), (SIX_ON_4X6, COUNT_SIX)],
    ids=["sieve", "search", "meet"],
)
@posix_only
def test_a_worker_killed_mid_count_costs_nothing(client, cli_json, monkeypatch, tmp_path, arguments, count):
    client.wait_for_workers(2)
    victims = list(client.run(os.getpid).values())[:1]

    def kill_once(bar, fraction):
        if fraction > 0.1 and victims:
            os.kill(victims.pop(), signal.SIGKILL)

    monkeypatch.setattr("squaredeal.cli.console.Bar.__call__", kill_once)
    found = cli_json(
        "count", *arguments, "--scheduler", client.scheduler.address, "--checkpoint", tmp_path / "c"
    )
    assert (found["count"], victims) == (str(count), [])


def test_classes_on_a_cluster(client):
    puzzle = squaredeal.load("4x6", board="2x2")
    assert squaredeal.count(
        puzzle, up_to="reflection", scheduler=client.scheduler.address
    ) == squaredeal.count(puzzle, up_to="reflection")


def test_other_shapes_and_endless_copies_on_a_cluster(client):
    address = client.scheduler.address
    assert squaredeal.count(EXAMPLES / "seven-nuts.txt", scheduler=address) == 6
    assert squaredeal.count(EXAMPLES / "dominoes.txt", scheduler=address) == 12_988_816


def test_a_registered_order_on_a_cluster(client):
    squaredeal.register_order("backwards", lambda puzzle: [(2, 2), (2, 1), (1, 2), (1, 1)])
    address = client.scheduler.address
    assert squaredeal.count("4x6", board="2x2", strategy="backwards", scheduler=address) == 364_704


def test_workers_of_another_version_are_refused(client, cli, monkeypatch):
    monkeypatch.setattr(squaredeal, "__version__", "99")
    assert (
        "has squaredeal version"
        in cli("count", "4x6", "--scheduler", client.scheduler.address, code=2).stderr
    )


@pytest.fixture
def time_ends_once_warned(work_clock, monkeypatch):
    """The clock stands still until the user has been told something, and then every limit has passed."""
    say, work_clock.step = _Watcher.say, 0

    def say_and_run_out(watcher, message):
        say(watcher, message)
        work_clock.now = 1000

    monkeypatch.setattr(_Watcher, "say", say_and_run_out)


def test_a_time_limit_holds_with_no_workers(cli, time_ends_once_warned):
    with local_cluster(0) as empty:
        said = cli("count", "4x6", "--scheduler", empty.scheduler_address, "--time-limit", 0.5, code=3).stderr
    assert "no workers" in said


def test_no_scheduler(cli, monkeypatch):
    monkeypatch.setattr("squaredeal.engines.driving.cluster._CONNECT_SECONDS", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        assert "dask scheduler" in cli("count", "4x6", "--scheduler", address, code=2).stderr
        monkeypatch.setitem(sys.modules, "distributed", None)
        assert "squaredeal[cluster]" in cli("count", "4x6", "--scheduler", address, code=2).stderr


def test_a_paused_worker_is_named(cli, time_ends_once_warned):
    def pause(dask_worker):
        dask_worker.memory_manager.memory_pause_fraction = 1e-9

    with local_cluster(1) as cluster, Client(cluster) as client:
        client.run(pause)
        wait_for(lambda: any(w["status"] == "paused" for w in client.scheduler_info()["workers"].values()))
        said = cli("count", "4x6", "--scheduler", cluster.scheduler_address, "--time-limit", 1, code=3).stderr
    assert "has paused at its memory limit" in said


def test_a_frozen_scheduler_is_reported_and_the_time_limit_holds(
    client, cli, monkeypatch, time_ends_once_warned
):
    thawed = threading.Event()
    monkeypatch.setattr("squaredeal.engines.driving.cluster._SILENT_SECONDS", 0.2)
    monkeypatch.setattr("squaredeal.engines.driving.cluster._Watcher._ask", lambda *_: thawed.wait())
    try:
        said = cli("count", "4x6", "--scheduler", client.scheduler.address, "--time-limit", 1, code=3).stderr
    finally:
        thawed.set()
    assert "has stopped answering" in said


@posix_only
def test_the_manuals_recipe_admits_only_holders_of_the_key(tmp_path):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{free.getsockname()[1]}"
    manual = (ROOT / "docs" / "long-counts.md").read_text().replace("SCHEDULER:8786", address)
    make_key, settings, commands = re.findall(r"```sh\n(.*?)```", manual, re.DOTALL)[-3:]
    scheduler, worker, count = commands.splitlines()
    path = {"PATH": os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]}

    def shell(script, folder=tmp_path, **how):
        return subprocess.Popen(["bash", "-c", script], cwd=folder, env=os.environ | path, text=True, **how)

    def counted(script, folder=tmp_path):
        return shell(script, folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT).communicate()[0]

    (stranger := tmp_path / "stranger").mkdir()
    assert [shell(make_key, folder).wait() for folder in (tmp_path, stranger)] == [0, 0]
    servers = [shell(f"{settings}exec {each}", start_new_session=True) for each in (scheduler, worker)]
    try:
        wait_for(lambda: "106,624" in counted(settings + count))
        assert "no Dask scheduler answers" in counted(settings + count, stranger)
        assert "no Dask scheduler answers" in counted(count.replace("tls:", "tcp:"), stranger)
    finally:
        for server in servers:
            os.killpg(server.pid, signal.SIGKILL)
            server.wait()


def test_a_unit_that_keeps_killing_workers_stops_the_count(cli, monkeypatch):
    monkeypatch.setattr("squaredeal.engines.driving.cluster._ERRAND", "order and __import__('os')._exit(1)")
    with dask.config.set({"distributed.scheduler.allowed-failures": 0}), local_cluster(1) as cluster:
        said = cli("count", "4x6", "--scheduler", cluster.scheduler_address, code=2).stderr
        cluster.wait_for_workers(1)  # Dask cannot close a cluster while it is restarting a worker
    assert "keeps killing the workers" in said
