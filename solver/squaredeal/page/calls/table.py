"""Every call that the page makes, by name. `static/types.js` describes their replies."""

import squaredeal
from squaredeal.page.calls import duel, editing, joining, photographing, playing, printing, solving, upgrading
from squaredeal.page.calls.job import Call, Data, Job
from squaredeal.text import addressing

CALLS: dict[str, Call] = {
    call.__name__: call
    for call in (
        photographing.outline, photographing.scan, joining.joins,
        editing.start, editing.read, editing.amend, editing.look, editing.check,
        solving.tilings, solving.numbered, solving.counts, solving.closest,
        playing.position, playing.ways, playing.hint, playing.challenge, duel.duel,
        printing.booklet, printing.cut_outs, printing.picture, printing.unprintable, upgrading.upgrade,
    )
}  # fmt: skip


def last_news(call: Call, data: Data, job: Job) -> Data:
    """Runs a call. The news has its `result`, or else an `error` and perhaps that error's `finding`."""
    try:
        with addressing("page"):
            return {"result": call(data, job)}
    except squaredeal.Cancelled:
        return {"error": "Stopped."}
    except squaredeal.InputError as error:
        return {"error": str(error), "finding": error.finding.as_dict()}
    except squaredeal.TimeLimitReached as error:
        return {"error": str(error)}
