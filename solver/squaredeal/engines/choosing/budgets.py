"""How long anything may be planned, probed or tried, and how far a forecast is trusted.

Seconds are those of the reference core in `engines.costs`, unless they are called real. So the same question
gets the same plan on every machine.
"""

import math

from squaredeal.clock import Control, never
from squaredeal.engines.protocol import Effort, Plan, Policy

POLICY = Policy(
    probing_share=0.12,
    usual_probing=2,
    long_probing_share=0.001,
    longest_probing=8,
    long_shot_share=1 / 6,
    rehearsal_share=0.25,
    hopeless_ratio=1e5,
    probe_doubt=20_000,
    strips_share=1.2,
    unused_strips_share=0.3,
    most_strips_gain=3,
    refining_share=0.06,
    longest_refining=1.5,
    underdog_share=0.25,
)

# Choosing an engine
GOOD_ENOUGH = 0.001  # a job this short is taken at once, since planning another would take longer
FORECAST_TO_OPTIMISM = 40  # an engine's forecast is usually about this many times its optimistic figure
SEARCH_HANDICAP = 1.4  # probes more often miss part of a tree than overrate it
QUICK_SWEEP = 2  # a transfer matrix this short is taken without planning the engines that track the stock
TOO_LONG_TO_SETTLE_FOR = 86_400  # a job this long is not run in place of a quicker one that lacks only memory
# A job that proves so many times longer than its planning assumed is planned again, with more effort.
REPLAN_RATIO = 4

# A checkpoint's plan outlives this run, so it gets the effort due to a job at least this long, however short
# the time limit.
KEPT_PLAN_TO_BEAT = 3
# Engines are compared on plans that get the effort due to a job this long, whatever the time limit and the
# load.
JUDGED_TO_BEAT = 3
# A forecast is usually within these factors of the real time. A search's rests on probes, and so is rougher.
FORECAST_DOUBT, SEARCH_FORECAST_DOUBT, TIMED_FORECAST_DOUBT = 2, 3, 1.3

# Listing
FIRST_DIVE = 0.002
LISTED_AT_ONCE = 0.003  # a whole search this short needs no better plan
PLENTIFUL_TO_BEAT, PLENTIFUL_DIVES = 0.15, 0.05  # with tilings everywhere: for planning, and for diving
FEW_TO_BEAT = 1  # for planning, when only a few tilings are wanted
FEW_DIVES_SHARE, ALL_DIVES_SHARE = 0.1, 0.01  # of the whole search, for dives, when a few or all are wanted
EARLY_DIVES, SHORT_DIVES, LONGEST_DIVES = 0.1, 0.2, 20  # before full planning; before counting; in all
# If dives would take longer than this, a count is considered as a quicker proof that there is no tiling.
WORTH_COUNTING = 0.02
COUNT_FIRST_RATIO = 4  # a count that takes less than so many times the dives goes before them
COUNT_SHARE = 0.5  # of the whole search, that such a count may take at most
SHORTEST_DIVE, DIVE_GROWTH, LONGEST_DIVE = 0.001, 1.3, 0.2
DIVERS = 4  # so many of the best strategies take turns to dive

# A first tiling on a large board, in turns
FIRST_TURN, TURN_GROWTH = 0.25, 1.6
BEAM_TURNS, PLANNING_TURNS, DIVING_TURNS, COMPLETE_TURNS = 2, 4, 1 / 8, 1 / 3  # for each method, in a round
SEARCHABLE_TURNS = 40  # a complete search takes over if it should end within so many turns
SEARCHABLE_FOR_LISTING = 1000  # the same, in seconds, when more than one tiling is wanted
RESTART_GAIN = 100  # a plan this many times quicker replaces the complete search that is under way

# `pick` and `tally`
QUICK_LISTING = 0.05  # a listing this short is taken without planning anything else
LISTING_TO_PASS = 2  # a listing saves a pass and those after it, so it may take this many times one pass
SLOW_PASS = 0.5  # if the first pass of `pick` would take longer than this, low numbers try to skip it
SHORTCUT_SHARE = 0.3  # they may spend this share of that pass on finding a prefix that has enough tilings
FAR_TOO_MANY = 100  # one rough probe is enough to rule out a listing that is so many times too long

# `--check`
LEAST_CHECK, CHECK_TO_COUNT = 40, 10  # a check may always take this long, or so many times the count
ONE_MODULUS_RATIO = 3  # a recount that would take more than so many times that uses one modulus
ENGINE_CHECK_SHARE, STRATEGY_CHECK_SHARE = 0.25, 0.05  # of that time, for planning each candidate
CHECK_ESTIMATE, GROSS_MISS = 2, 4  # real seconds of probes; only a miss by this factor counts against a count

# Estimates and forecasts, as shares of the real time that is allowed
ESTIMATE_TO_BEAT, FORECAST_PROBES_SHARE, SAMPLES_SHARE = 1.5, 0.15, 0.45
PACE_SHARE, TRIAL_SHARE = 0.05, 0.25  # for timing the search, and for each trial of `count` and `solve`
ROUGH_COUNT_SHARE = 0.01  # of a long count, for the estimate that is shown first
SLOWEST_PACE = 3  # a short trial is mostly overhead, and no real core is slower than this many references

# Searching for clues: thousands of listings, most of them tiny
CLUE_TO_BEAT, CLUE_PLANNING = 0.03, 0.012  # for planning one, and what that is reckoned to cost
CLUE_MOVE, CLUE_SEARCH = 0.25, 5  # the most for one listing, and for the whole search
CLUE_PATIENCE = 10  # real seconds for one listing, in case its forecast was far too low


def to_compare(plan: Plan) -> float:
    """A plan's forecast, as it is set against another engine's."""
    return plan.seconds() * (SEARCH_HANDICAP if plan.recipe()["engine"] == "search" else 1)


def likely_range(seconds: float, engine: str, is_timed: bool = False) -> tuple[float, float]:
    """`is_timed` says that the forecast was scaled by a trial on this machine."""
    doubt = TIMED_FORECAST_DOUBT if is_timed else FORECAST_DOUBT
    if engine == "search":
        doubt = SEARCH_FORECAST_DOUBT
    return seconds / doubt, seconds * doubt


def effort(time_to_beat: float = math.inf, control: Control | None = None, will_run: bool = True) -> Effort:
    """For a plan that is the same on any number of threads. A control's time limit can cut it short."""
    return Effort(POLICY, time_to_beat, 1, control.must_hurry if control else never, will_run)


def effort_within(control: Control, time_to_beat: float = math.inf) -> Effort:
    """Planning also stays cheap beside the time limit, since no plan will get to run for longer."""
    longest = max(control.time_limit, KEPT_PLAN_TO_BEAT if control.deadline.is_waived() else 1)
    return Effort(POLICY, min(time_to_beat, longest * control.jobs), control.jobs, control.must_hurry)
