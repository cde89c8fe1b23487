"""A certificate holds for the true count, and for nothing else."""

import ast
import copy
import hashlib
import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import brute
import mixes
import squaredeal
from common import EXAMPLES, ROOT
from squaredeal import check_certificate as checker
from squaredeal.engines.sieve import rounds
from squaredeal.questions import certificates

# It has a hole, a pin, a spare tile, identical and symmetric tiles, two wilds, halves and a border.
MIXED = {
    "rows": 2, "cols": 3, "holes": [[1, 3]], "border": "X", "match": "same", "pairs": [["A", "B"]],
    "tiles": ["XACX", "XXCB", "CCXX", "CCXX", "****", "X*XC", "XXXC"],
    "place": [{"row": 1, "col": 1, "edges": list("XACX")}],
}  # fmt: skip


@pytest.fixture
def quick_hash(monkeypatch):
    """The slow hash only hinders forgers, and would take most of these tests' time."""
    monkeypatch.setattr(hashlib, "scrypt", lambda said, **_: hashlib.sha256(said).digest()[:16])


@pytest.fixture
def certified(tmp_path):
    def certify(puzzle, **how):
        squaredeal.count(puzzle, certificate=tmp_path / "proof.json", **how)
        return json.loads((tmp_path / "proof.json").read_text())

    return certify


def holds(certificate):
    try:
        return checker.flaw_in(certificate) is None
    except checker.Malformed:
        return False


def covered_mixes(seeds):
    for spec in map(mixes.seeded, seeds):
        spec |= {"wrap": "none", "flip": False, "sides": {}}
        spec["border"] = "free" if spec["border"] == "any" else spec["border"]
        try:
            if squaredeal.count(spec) <= 3000:
                yield spec
        except squaredeal.InputError:  # without flips, a pin may show a face that no tile has
            pass


@pytest.mark.kernels
@pytest.mark.parametrize("first_seed", [0, 60, 120])
def test_it_proves_what_brute_force_counts(first_seed, certified, quick_hash):
    counts = []
    for spec in covered_mixes(range(first_seed, first_seed + 60)):
        counts.append(len(brute.tilings(spec)))
        assert squaredeal.verify(spec, certified(spec)).count == counts[-1]
    assert len(counts) > 30 and 0 in counts and max(counts) > 10


@pytest.mark.kernels
@pytest.mark.parametrize(
    "puzzle",
    [
        {"tiles": ["****"] * 4},
        {"tiles": ["****"]},
        {"tiles": ["ABCD"], "place": [{"row": 1, "col": 1, "edges": list("BCDA")}]},
        {
            "tiles": ["ABCD", "AAAA"],
            "rows": 1,
            "cols": 1,
            "place": [{"row": 1, "col": 1, "edges": list("BCDA")}],
        },
        {"tiles": ["AaBb", "AAbC", "a*B*", "aaBC"], "match": "halves"},
        {"tiles": ["RRGG"] * 20 + ["RGRG"] * 16},
        {"tiles": [*squaredeal.generate("3x3", 7, seed=1).as_dict()["tiles"][:8], ["*"] * 4]},
    ],
)
def test_odd_puzzles_and_long_sums(puzzle, certified, quick_hash):
    assert squaredeal.verify(puzzle, certified(puzzle)).count == squaredeal.count(puzzle, engine="sieve")


def changes_to(value):
    """Each way to change one number, name or truth in some JSON data, or to drop one item of a list."""
    if isinstance(value, list):
        for n, item in enumerate(value):
            yield value[:n] + value[n + 1 :]
            yield from ([*value[:n], changed, *value[n + 1 :]] for changed in changes_to(item))
    elif isinstance(value, str):
        yield str(int(value) + 1) if value.isdigit() else "A" if value != "A" else "C"
    else:
        yield (not value) if isinstance(value, bool) else value + 1


def test_any_one_change_is_caught(certified, quick_hash):
    true = certified(MIXED)
    changed = [true | {key: other} for key in true for other in changes_to(true[key])]
    assert holds(true) and int(true["count"]) == len(list(squaredeal.solve(MIXED))) > 0
    assert len(changed) > 100 and not any(map(holds, changed))


def test_a_prover_that_lies_consistently_is_caught_at_the_end(certified, quick_hash, monkeypatch, tmp_path):
    """Our own prover does just that if it is given a false count, since it fits each round to the claim."""
    true = certified(MIXED)
    monkeypatch.setattr(
        certificates, "statement", lambda *_: copy.deepcopy(true) | {"count": "77", "rounds": []}
    )
    honest = certificates.Prover.write
    monkeypatch.setattr(certificates.Prover, "write", lambda prover, _, *rest: honest(prover, 77, *rest))
    with pytest.raises(ArithmeticError, match="the last claim is not true"):
        squaredeal.count(MIXED, certificate=tmp_path / "false.json")
    assert not (tmp_path / "false.json").exists()


def test_a_count_past_the_bound_is_caught_whatever_the_prime(certified, quick_hash, monkeypatch):
    true = certified(MIXED)
    prime = checker.prime_for(true)
    monkeypatch.setattr(checker, "prime_for", lambda _: prime)
    assert "more than the ways" in checker.flaw_in(true | {"count": str(int(true["count"]) + prime)})


def test_the_test_for_primes():
    numbers = [*range(19, 3000, 2), 3_215_031_751, 2**47 + 5]
    assert list(map(checker.is_prime, numbers)) == [
        all(n % d for d in range(3, int(n**0.5) + 1, 2)) for n in numbers
    ]


@pytest.mark.parametrize(
    "change",
    [
        {"rows": -5, "cols": -5}, {"rows": True}, {"rows": 10**9}, {"count": 32.9}, {"count": "32.9"},
        {"count": "\N{ARABIC-INDIC DIGIT ONE}"}, {"count": "9" * 5000}, {"tiles": [list("AAAAA")] * 7},
        {"tiles": ["AAAA"] * 7}, {"rounds": [[0.0]]}, {"version": 2}, {"version": True}, {"flip": True},
        {"holes": [[9, 9]]}, {"pairs": [["A", "B"], ["B", "C"]]}, {"place": [[1, 1, "Q", "Q", "Q", "Q"]]},
        {"rows": 12, "cols": 12, "place": [], "tiles": [[str(n % 40), "*", "*", "A"] for n in range(144)]},
    ],
    ids=lambda change: str(change)[:30],
)  # fmt: skip
def test_a_malformed_certificate(change, certified, quick_hash, write, capsys):
    path = write(json.dumps(certified(MIXED) | change), "bad.json")
    assert checker.main([str(path)]) == 2 and "Cannot check" in capsys.readouterr().err
    with pytest.raises(squaredeal.InputError, match="malformed"):
        squaredeal.verify(MIXED, Path(path))


def test_no_damage_gives_a_traceback(certified, quick_hash, tmp_path, capsys):
    rng, text = random.Random(1), json.dumps(certified(MIXED))
    spoilt = ["", "[" * 10**5, " " * 2 * 10**6 + text, text.replace('"count"', '"count": "1", "count"')]
    for _ in range(300):
        at, other = (
            rng.randrange(len(text)),
            rng.choice(["", "[]", "{}", "null", '"', "-", "1e9", ",", "\xff"]),
        )
        spoilt.append(text[:at] + other + text[at + rng.randrange(1, 4) :])
    codes = []
    for each in spoilt:
        (tmp_path / "spoilt").write_bytes(each.encode("latin-1"))
        codes.append(checker.main([str(tmp_path / "spoilt")]))
        assert codes[-1] or json.loads(each) == json.loads(text)
    assert codes[:4] == [2] * 4 and 1 in codes


def test_verify_checks_that_it_is_about_the_puzzle(cli, cli_json, write, tmp_path, quick_hash):
    puzzle, proof = write("RRGG\nRGBB\nRRBB\nGGBB"), tmp_path / "proof.json"
    assert "the total, and not" in cli("count", puzzle, "--certificate", proof, "--up-to", "rotation").stdout
    same = write("bbgg\nGBBR\nBRRB\nRRGG".upper(), "same.txt")
    proof.write_text(json.dumps(json.loads(proof.read_text()), indent=2, sort_keys=True), "utf-16")
    assert cli_json("verify", same, proof)["count"] == str(squaredeal.count(puzzle))
    for other in (
        ["--no-rotate"],
        ["--border", "R"],
        ["--flip"],
        ["--board", "1x4"],
        ["--place", "1,1=RRGG"],
    ):
        assert "other tiles or rules" in cli("verify", puzzle, proof, *other, code=1).stdout


@pytest.mark.parametrize(
    ("puzzle", "rules", "reason"),
    [
        ("4x6", {"wrap": "torus"}, "wrap"),
        ("4x6", {"flip": True}, "flipping"),
        ("triangles", {}, "rectangles of squares"),
        (EXAMPLES / "framed-7x7.txt", {"border": 0}, "kinds"),
        (squaredeal.generate("5x8", 4, distinct=True, seed=1), {}, "would take about"),
    ],
)
def test_other_puzzles_are_refused_before_any_counting(puzzle, rules, reason, tmp_path):
    with pytest.raises(squaredeal.InputError, match=reason):
        squaredeal.count(puzzle, certificate=tmp_path / "proof.json", **rules)
    assert not list(tmp_path.iterdir())


def test_it_resumes_from_a_checkpoint_on_any_threads(
    certified, quick_hash, tmp_path, work_clock, monkeypatch
):
    puzzle = squaredeal.generate("3x4", 3, seed=1)
    whole, stops = certified(puzzle, jobs=1), 0
    monkeypatch.setattr(rounds, "_POLL_SECONDS", 1e-5)
    work_clock.step = 0.02
    while True:
        try:
            resumed = certified(puzzle, jobs=3, checkpoint=tmp_path / "c", time_limit=3)
            break
        except squaredeal.TimeLimitReached:
            stops += 1
    assert resumed == whole and stops > 1


def test_the_checker_is_short_and_stands_alone():
    text = Path(checker.__file__).read_text()
    nodes = list(ast.walk(ast.parse(text)))
    imported = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    imported |= {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    assert imported <= sys.stdlib_module_names and len(text.splitlines()) <= 250


@pytest.mark.parametrize(
    ("name", "count"),
    [("5x5", 13_793_150_434_129_178_400), ("4x6", 110_992_052_868_257_760), ("macmahon", 106_624)],
)
def test_the_published_certificates(name, count, tmp_path):
    """They are also the test data for format 1, so they must never be made again in another."""
    path, alone = ROOT / "results" / "certificates" / f"{name}.json", shutil.copy(checker.__file__, tmp_path)
    output = subprocess.check_output([sys.executable, "-I", "-S", alone, path], text=True)
    assert f": {count}\n" in output and certificates.is_about(
        json.loads(path.read_text()), squaredeal.load(name)
    )
