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
    flatten,
    follow,
    goto,
    guard,
    hunt,
    light,
    mine,
    obtain,
    plan,
    shelter,
    sleep,
    smelt,
    store,
    tunnel,
)

KINDS: tuple[type[JobKind[Any]], ...] = (
    action.ActionJob,
    breed.BreedJob,
    build.BuildJob,
    deliver.DeliverJob,
    dig.DigJob,
    explore.ExploreJob,
    farm.FarmJob,
    flatten.FlattenJob,
    follow.FollowJob,
    goto.GotoJob,
    guard.GuardJob,
    hunt.HuntJob,
    light.LightJob,
    mine.MineJob,
    obtain.ObtainJob,
    plan.PlanJob,
    shelter.ShelterJob,
    sleep.SleepJob,
    smelt.SmeltJob,
    store.StoreJob,
    tunnel.TunnelJob,
)
