import ast
from pathlib import Path

import pytest

import actors
from actors.runtime import BodyError, Reason, Recovery, trying_target
from actors.runtime.reasons import RECOVERY

ROOT = Path(actors.__file__).parent


def reasons_with(recovery):
    return {reason for reason in Reason if RECOVERY[reason] is recovery}


def test_every_reason_has_a_recovery():
    assert set().union(*map(reasons_with, Recovery)) == set(Reason)
    interrupted = "budget timeout preempted offline respawned"
    assert reasons_with(Recovery.INTERRUPTED) == set(interrupted.split())
    hopeless = (
        "bad-argument unknown-name not-allowed protected wrong-mode out-of-world no-tool no-item "
        "full unobtainable not-found crashed not-night no-fuel astray broken-file "
        "recipe-differs ambiguous cannot-listen no-spectator"
    )
    assert reasons_with(Recovery.GIVE_UP) == set(hopeless.split())
    assert BodyError("no", reason="kicked").recovery is Recovery.RETRY


def given_as_reason(node):
    match node:
        case ast.keyword(arg="reason") | ast.Assign(targets=[ast.Name(id="reason")]):
            return [node.value]
        case ast.Compare(left=ast.Attribute(attr="reason")):
            return node.comparators
    return []


def test_only_joining_has_reasons_that_are_plain_strings():
    plain = [
        f"{path}:{part.lineno}"
        for path in ROOT.rglob("*.py")
        if path.relative_to(ROOT).parts[0] not in ("connection", "sim")
        if "reason" in (source := path.read_text("utf-8"))
        for node in ast.walk(ast.parse(source))
        for value in given_as_reason(node)
        for part in (value, *getattr(value, "elts", ()))
        if isinstance(part, ast.Constant) and isinstance(part.value, str)
    ]
    assert plain == []


@pytest.mark.parametrize("reason", [Reason.GONE, "unreachable", Reason.FULL])
def test_trying_a_target_keeps_a_failure_of_that_target(reason):
    with trying_target(Reason.FULL) as tried:
        raise BodyError("no", reason=reason)
    assert tried.error.reason == reason


@pytest.mark.parametrize("reason", [Reason.FULL, Reason.OFFLINE, Reason.UNCONFIRMED, "kicked"])
def test_trying_a_target_lets_other_failures_through(reason):
    with pytest.raises(BodyError), trying_target():
        raise BodyError("no", reason=reason)
