"""Known counts, example files and real processes."""

import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "docs" / "examples"
SAMPLES = [
    (name, options.split(), int(count))
    for name, options, count in (
        line.split("\t") for line in (EXAMPLES / "counts.tsv").read_text().splitlines()[1:]
    )
]
COUNT_4X6, COUNT_5X5 = 110_992_052_868_257_760, 13_793_150_434_129_178_400
COMMAND = [sys.executable, "-m", "squaredeal"]


def spawn(*arguments, **how):
    how = {
        "stdin": subprocess.DEVNULL,
        "stdout": subprocess.PIPE,
        "stderr": subprocess.PIPE,
        "text": True,
    } | how
    return subprocess.Popen([*COMMAND, *map(str, arguments)], **how)


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)
    return result
