import errno
import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import squaredeal
from common import COUNT_BOX, COUNT_SIX, EXAMPLES, ROOT, SIX_ON_4X6, posix_only, wait_for
from squaredeal.engines.driving.checkpoint import Checkpoint
from squaredeal.write.tilings import as_line

RELEASED = Path(__file__).parent / "released"
FRAMED = [EXAMPLES / "framed-7x7.txt", "--border", 0]
CLASSES = ["solve", "macmahon", "--all", "--up-to", "colours", "--format", "line"]
# The real command, saving more often than usual so that a short count has many states to be killed in.
EAGER = """
import squaredeal.engines.driving.checkpoint as checkpoint, squaredeal.cli.main as main
checkpoint.SAVE_SECONDS, checkpoint._MOST_SAVING = 0.02, 1
main.run()
"""


def progress(path):
    return (
        sum(stage["done"] for stage in json.loads(path.read_text())["stages"].values())
        if path.exists()
        else 0
    )


def interrupt_repeatedly(arguments, path, signals):
    """Each run is stopped as soon as it has saved something new."""
    codes = []
    for n, how in enumerate(signals):
        before = progress(path)
        command = [
            sys.executable,
            "-c",
            EAGER,
            *map(str, [*arguments, "--checkpoint", path, "--jobs", 1 + n % 3]),
        ]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            wait_for(lambda: progress(path) > before or process.poll() is not None)  # noqa: B023
            process.send_signal(how)
        codes.append(process.returncode)
    return codes


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "count"),
    [([EXAMPLES / "box-three-colours.txt"], COUNT_BOX), (FRAMED, 20), (SIX_ON_4X6, COUNT_SIX)],
    ids=["sieve", "search", "meet"],
)
@posix_only
def test_killed_counts_resume_exactly(cli_json, tmp_path, arguments, count):
    signals = [signal.SIGINT, signal.SIGTERM, signal.SIGKILL]
    assert interrupt_repeatedly(["count", *arguments], tmp_path / "c", signals) == [130, 143, -9]
    assert cli_json("count", *arguments, "--checkpoint", tmp_path / "c")["count"] == str(count)
    finished = (tmp_path / "c").read_bytes()
    assert cli_json("count", *arguments, "--checkpoint", tmp_path / "c", "--time-limit", 0)["count"] == str(
        count
    )
    assert (tmp_path / "c").read_bytes() == finished


@pytest.mark.slow
@posix_only
def test_a_killed_listing_holds_every_tiling_once(cli, tmp_path):
    pin = "1,1=RGBR"
    slowly = ["--strategy", "planned", "--without", "symmetry", "--without", "strips"]
    listing = ["--all", "--format", "line", "--output", tmp_path / "all.txt"]
    arguments = ["solve", "macmahon", "--place", pin, *slowly, *listing]
    codes = interrupt_repeatedly(arguments, tmp_path / "c", [signal.SIGINT, signal.SIGKILL])
    assert codes == [130, -9]
    with open(tmp_path / "all.txt", "a") as file:
        file.write("RRGG half a li")
    cli(*arguments, "--checkpoint", tmp_path / "c")
    assert sorted((tmp_path / "all.txt").read_text().splitlines()) == sorted(
        map(as_line, squaredeal.solve("macmahon", place=[pin]))
    )

    (tmp_path / "all.txt").write_text("something else")
    assert "no longer holds" in cli(*arguments, "--checkpoint", tmp_path / "c", code=2).stderr
    assert (tmp_path / "all.txt").read_text() == "something else"


@pytest.mark.parametrize(
    "method",
    [{"engine": "sieve"}, {"strategy": "planned"}, {"strategy": "memo"}, {"strategy": "constrained"}],
)
def test_the_shortest_time_limits_still_get_there(tmp_path, method):
    puzzle, done = squaredeal.load("4x6", board="2x2"), []
    while True:
        try:
            count = squaredeal.count(
                puzzle, up_to="colours", checkpoint=tmp_path / "c", time_limit=0, **method
            )
            break
        except squaredeal.TimeLimitReached as stop:
            done.append(stop.done)
            method = {}  # the checkpoint remembers
    assert count == 7_708
    assert 1 < len(done) < 500
    assert all(0 <= fraction < 1 for fraction in done)


def test_a_count_with_a_loosened_pin_resumes(cli, cli_json, tmp_path):
    arguments = ["count", "4x6", "--place", "1,2=RRGB", "--checkpoint", tmp_path / "c"]
    cli(*arguments, "--time-limit", 0, code=3)
    assert json.loads((tmp_path / "c").read_text())["stages"]["total"]["parts"][0]["pin"]
    assert cli_json(*arguments)["count"] == "1188862781492462"


@pytest.mark.parametrize("method", [[], ["--strategy", "rows"]])
def test_the_shortest_time_limit_still_advances_a_listing(cli, tmp_path, method):
    path, done = tmp_path / "c", [0]
    for _ in range(3):
        cli(*CLASSES, *method, "--output", tmp_path / "all", "--checkpoint", path, "--time-limit", 0, code=3)
        done.append(progress(path))
    assert done == sorted(set(done))


def test_a_short_time_limit_does_not_saddle_a_checkpoint_with_a_poor_strategy(cli, tmp_path):
    cli("count", "macmahon", "--engine", "search", "--checkpoint", tmp_path / "c", "--time-limit", 0, code=3)
    assert json.loads((tmp_path / "c").read_text())["stages"]["total"]["recipe"]["strategy"] == "colour"


@pytest.mark.parametrize(
    ("change", "arguments", "cause"),
    [
        (lambda text: text, ["macmahon"], "another puzzle"),
        (lambda text: text, ["4x6", "--engine", "search"], "made with --engine sieve"),
        (lambda text: text[:-40], ["4x6"], "damaged"),
        (lambda text: text.replace('"0x', '"0x1').replace('"-0x', '"-0x1'), ["4x6"], "damaged"),
        (lambda text: text.replace('"version": 5', '"version": 6'), ["4x6"], "format version"),
        (lambda text: "my notes", ["4x6"], "not a checkpoint"),
        (lambda text: "", ["4x6"], "not a checkpoint"),
    ],
)
def test_the_wrong_file_is_refused_and_untouched(cli, tmp_path, change, arguments, cause):
    path = tmp_path / "c"
    cli("count", "4x6", "--checkpoint", path, "--time-limit", 0, code=3)
    path.write_text(text := change(path.read_text()))
    assert cause in cli("count", *arguments, "--checkpoint", path, code=2).stderr
    assert path.read_text() == text


def test_a_checkpoint_in_use_is_refused(cli, tmp_path):
    with Checkpoint(tmp_path / "c", squaredeal.load("4x6"), {"command": "count"}).opened():
        (tmp_path / "link").symlink_to(tmp_path / "c")
        assert "in use" in cli("count", "4x6", "--checkpoint", tmp_path / "link", code=2).stderr


def test_an_unwritable_path_is_reported_first(cli, tmp_path):
    assert (
        "cannot write"
        in cli("count", "4x6", "--engine", "search", "--checkpoint", tmp_path / "no" / "c", code=2).stderr
    )
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("call", "code"), [("os.fsync", errno.ENOSPC), ("os.replace", errno.EACCES)])
def test_a_failed_save_keeps_the_count_and_the_last_good_checkpoint(
    cli, cli_json, tmp_path, monkeypatch, call, code
):
    def fail(*_):
        raise OSError(code, "it is refused")

    arguments = ["count", "macmahon", "--engine", "sieve", "--checkpoint", tmp_path / "c"]
    cli(*arguments, "--time-limit", 0, code=3)
    good = (tmp_path / "c").read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(call, fail)
        patch.setattr("squaredeal.write.files._PAUSES", ())
        result = cli(*arguments)
        assert "106,624" in result.stdout
        assert result.stderr.count("it is refused") == 1
    assert (tmp_path / "c").read_bytes() == good
    assert not list(tmp_path.glob(".*"))
    assert cli_json(*arguments)["count"] == "106624"


@pytest.mark.slow
@pytest.mark.parametrize(
    "case", json.loads((RELEASED / "cases.json").read_text()), ids=lambda case: case["file"]
)
def test_checkpoints_of_earlier_formats_resume(cli_json, tmp_path, monkeypatch, case):
    """These half-finished files were written by a release. They must never be regenerated."""
    monkeypatch.chdir(ROOT)
    path = shutil.copy(RELEASED / case["file"], tmp_path)
    assert cli_json("count", *case["arguments"], "--checkpoint", path)["count"] == case["count"]


def test_a_listing_of_format_1_resumes(cli, tmp_path):
    output, path = (shutil.copy(RELEASED / name, tmp_path) for name in ("listing.txt", "listing.json"))
    cli(*CLASSES, "--output", output, "--checkpoint", path)
    lines = Path(output).read_text().splitlines()
    assert len(lines) == len(set(lines)) == 13_328


@pytest.mark.slow
@pytest.mark.parametrize("strategy", ["corner", "constrained", "memo"])
def test_a_search_goes_on_under_another_strategy(tmp_path, strategy):
    how = {"board": "2x3", "checkpoint": tmp_path / "c", "jobs": 1}
    with pytest.raises(squaredeal.TimeLimitReached):
        squaredeal.count("4x6", strategy="rows", without=["symmetry", "strips"], time_limit=0, **how)
    assert progress(tmp_path / "c") > 0
    assert squaredeal.count("4x6", strategy=strategy, **how) == squaredeal.count(
        "4x6", board="2x3", engine="sieve"
    )


@pytest.mark.parametrize("engine", ["search", "sieve"])
def test_every_resumed_run_advances_however_short_its_limit(tmp_path, engine):
    done = []
    for _ in range(3):
        with pytest.raises(squaredeal.TimeLimitReached) as stop:
            squaredeal.count("5x5", engine=engine, checkpoint=tmp_path / "c", time_limit=0, jobs=1)
        done.append(stop.value.done)
    assert 0 < done[0] < done[1] < done[2]


def test_a_checkpoint_of_any_size_opens(cli_json, tmp_path):
    """White space makes it as large as one that the transfer matrix writes for a wide board."""
    (tmp_path / "c").write_text(
        (RELEASED / "format3-transfer.json").read_text()[:-2] + " " * 257_000_000 + "}"
    )
    found = cli_json(
        "count", RELEASED / "endless-even.txt", "--board", "30x6", "--checkpoint", tmp_path / "c"
    )
    assert (found["count"], found["all_runs_timed"]) == (str(2**216), False)


def test_a_resumed_count_reports_the_time_of_all_its_runs(tmp_path, work_clock):
    how = {"board": "30x6", "checkpoint": tmp_path / "c"}
    with pytest.raises(squaredeal.TimeLimitReached) as stop:
        squaredeal.count_report(RELEASED / "endless-even.txt", time_limit=0.05, **how)
    began = work_clock.now
    report = squaredeal.count_report(RELEASED / "endless-even.txt", **how)
    assert report.seconds > work_clock.now - began + 0.9 * stop.value.partial.seconds
    assert (report.count, report.as_dict()["resumed"]) == (2**216, True)
    assert "over 2 runs" in str(report)
