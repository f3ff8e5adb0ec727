"""One module for each kind of job. To add one, write its module and list it here."""

from typing import Any

from actors.jobs.kind import JobKind
from actors.jobs.kinds import (
    action,
    breed,
    build,
    deliver,
    dig,
    explore,
    farm,
    follow,
    goto,
    guard,
    hunt,
    mine,
    obtain,
    plan,
    shelter,
    sleep,
    smelt,
    store,
)

KINDS: tuple[type[JobKind[Any]], ...] = (
    action.ActionJob,
    breed.BreedJob,
    build.BuildJob,
    deliver.DeliverJob,
    dig.DigJob,
    explore.ExploreJob,
    farm.FarmJob,
    follow.FollowJob,
    goto.GotoJob,
    guard.GuardJob,
    hunt.HuntJob,
    mine.MineJob,
    obtain.ObtainJob,
    plan.PlanJob,
    shelter.ShelterJob,
    sleep.SleepJob,
    smelt.SmeltJob,
    store.StoreJob,
)
