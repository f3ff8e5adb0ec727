"""Whether memory and tasks stay level."""

import gc
import statistics
import sys
import types

import attrs

from actors.render.stage import Stage
from benchmarks.soak.findings import Check

MB = 1e6
OURS, SIMULATORS = "our heap", "the simulator's heap"
WARM_UP = 0.25
"""The share of a run in which caches and bounded logs fill."""
FEWEST_SAMPLES = 4
_OPAQUE = (type, types.ModuleType, types.FunctionType, types.CoroutineType, types.FrameType)


@attrs.frozen
class Sample:
    seconds: float
    megabytes: dict
    counts: dict
    """Of things that must not pile up."""


def heap(server):
    """The megabytes of all Python objects and arrays, by whose they are.

    What is shared, such as the game's data, counts as ours. The renderer keeps the terrain of its
    last picture, whose size depends on the view; any second one counts as ours too.
    """
    gc.collect()
    everything, seen = gc.get_objects(), set()
    shared = _weigh([server.game], seen, _is_outside)
    simulator = _weigh([server], seen, _is_outside)
    picture = max((each.cells.nbytes for each in everything if type(each) is Stage), default=0)
    ours = shared + _weigh(everything, seen, lambda _: False) - picture
    return {OURS: ours / MB, "the last picture": picture / MB, SIMULATORS: simulator / MB}


def _is_outside(thing):
    return isinstance(thing, _OPAQUE) or str(type(thing).__module__).startswith("trio")


def _weigh(waiting, seen, is_outside):
    size = 0
    while waiting:
        thing = waiting.pop()
        if id(thing) not in seen and not is_outside(thing):
            seen.add(id(thing))
            size += sys.getsizeof(thing, 0)
            waiting += gc.get_referents(thing)
            # The collector does not see what an array is a view of.
            if type(thing).__name__ == "ndarray" and thing.base is not None:
                waiting.append(thing.base)
    return size


def settled(samples):
    return [sample for sample in samples if sample.seconds >= WARM_UP * samples[-1].seconds]


def rise(samples, name):
    """In megabytes, of the fitted line from the first sample to the last."""
    times = [sample.seconds for sample in samples]
    line = statistics.linear_regression(times, [sample.megabytes[name] for sample in samples])
    return line.slope * (times[-1] - times[0])


def judge(findings, allowances):
    """Past the warm-up, each size may rise by its allowance."""
    samples = settled(findings.samples)
    if len(samples) < FEWEST_SAMPLES:
        findings.require(False, Check.MEMORY, f"{len(samples)} samples are too few to tell")
        return
    for name, allowance in allowances.items():
        risen = rise(samples, name)
        findings.require(risen <= allowance, Check.MEMORY, f"{name} rose by {risen:.1f} MB")
    half = len(samples) // 2
    for kind in samples[0].counts:
        # The least, because a sample may catch a reflex or a thread at work.
        early, late = (min(s.counts[kind] for s in part) for part in (samples[:half], samples[-2:]))
        findings.require(late <= early + 4, Check.PILE, f"{kind} went from {early} to {late}")
