"""How long anything may be planned, probed or tried, and how far a forecast is trusted.

Seconds are those of the reference core in `engines.costs`, unless they are called real. So neither a time
limit nor a busy machine changes a plan. The processor can: the sieve is priced by the width of its vectors.
"""

import math

from squaredeal.clock import never
from squaredeal.control import Control
from squaredeal.engines.protocol import Effort, Plan, Policy

POLICY = Policy(
    planning_share=0.12,
    longest_probing=4,
    longest_refining=1.5,
    long_shot_share=0.2,
    probe_doubt=20_000,
    rough_doubt=3,
)

# Choosing an engine
SEARCH_HANDICAP = 1.4  # probes more often miss part of a tree than overrate it
# Engines are compared on plans that get the effort due to a job this long, whatever the time limit. So does a
# checkpoint's plan, which outlives the run.
COMPARED_AS_IF = 3
TOO_LONG_TO_SETTLE_FOR = 86_400  # a job this long is not run in place of a quicker one that lacks only memory
FORECAST_DOUBT, TIMED_FORECAST_DOUBT = 2, 1.3  # the factors within which a forecast usually lies

# Listing
SHORTEST_DIVE, LONGEST_DIVE, DIVE_GROWTH = 0.001, 0.2, 1.3
LONGEST_DIVING = 20  # in all, after which a complete search begins
DIVERS = 4  # so many of the best strategies take turns to dive
BEAM_CELLS, BEAM_LEAD = 64, 0.5  # on a board this large the beam looks too, and at first alone for so long
FEW = 1000  # tilings: any fruitful start gives so many at once
PLENTY = 1e11  # tilings: nobody lists so many, so the rate matters and the whole tree does not

# `pick` and `tally`
QUICK_LISTING = 0.05  # a listing this short is taken without planning anything else
SLOW_PASS = 0.5  # if the first pass of `pick` would take longer than this, low numbers try to skip it
FAR_TOO_MANY = 100  # one rough probe is enough to rule out a listing that is so many times too long
QUICK_NUMBERING = 1  # random draws that take no longer than this in all are reached by their numbers
LONGEST_SAMPLING = 600  # the most that the sampler may spend on its first draw

# `--check`
LEAST_CHECK, CHECK_TO_COUNT = 40, 10  # a check may always take this long, or so many times the count
ONE_MODULUS_RATIO = 3  # a recount that would take more than so many times that uses one modulus
CHECK_ESTIMATE, GROSS_MISS = 2, 4  # real seconds of probes; only a miss by this factor counts against a count

# `estimate`, as shares of the real time that is allowed
SAMPLES_SHARE, TRIAL_SHARE = 0.45, 0.25  # for the samples, and for each trial of `count` and `solve`

# Searching for clues: thousands of listings, most of them tiny
CLUE_PLANNING = 0.012  # what planning one is reckoned to cost
CLUE_MOVE, CLUE_SEARCH = 0.02, 2  # the most for one move's listing, and for the whole search
LONGEST_CLUE_LISTING = 10  # real seconds, in case a listing's forecast is far too low


def to_compare(plan: Plan) -> float:
    """A plan's forecast, as it is set against another engine's."""
    return plan.seconds() * (SEARCH_HANDICAP if plan.recipe()["engine"] == "search" else 1)


def likely_range(seconds: float, engine: str, is_timed: bool = False) -> tuple[float, float]:
    """The times between which a job should end. `is_timed` says that a trial here has scaled its forecast."""
    doubt = TIMED_FORECAST_DOUBT if is_timed else FORECAST_DOUBT
    if engine in ("search", "plain"):
        doubt = POLICY.rough_doubt
    return seconds / doubt, seconds * doubt


def effort(time_to_beat: float = math.inf, control: Control | None = None) -> Effort:
    """The effort for a plan that is the same on any number of threads. A time limit can cut it short."""
    return Effort(POLICY, time_to_beat, 1, control.must_hurry if control else never)


def effort_within(control: Control, time_to_beat: float = math.inf) -> Effort:
    """An effort that also stays small beside the time limit, since no plan will get to run for longer."""
    longest = max(control.time_limit, COMPARED_AS_IF if control.deadline.is_waived() else 1)
    return Effort(POLICY, min(time_to_beat, longest * control.jobs), control.jobs, control.must_hurry)
