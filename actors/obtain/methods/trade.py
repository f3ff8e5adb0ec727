"""Buying from the merchants that we have met, and selling to them for the emeralds.

Nobody can tell what a villager offers without asking. So one in sight whose profession may sell a
thing is a way to it, whose only work is to ask. The next plan has the prices.
"""

import fnmatch
from collections.abc import Iterable, Iterator, Mapping, Sequence

import attrs
import trio

from actors.body.body import Body
from actors.game import GameData, Stack, per_game
from actors.movement import Goal
from actors.obtain import habitats, orders
from actors.obtain.method import Method
from actors.obtain.methods.enchant import SILK_TOOLS
from actors.obtain.run import ObtainRun
from actors.planning import Habitat, Step, Way
from actors.planning.way import OVERWORLD
from actors.runtime import BodyError, Reason, trying_target
from actors.skills.items import windows
from actors.workshop import trading
from actors.world import Entity, World
from actors.world.merchants import WANDERER, Deal, Merchant, profession_of

EMERALD = "emerald"
_MAY_SELL = {
    "armorer": "iron_boots iron_chestplate iron_helmet iron_leggings chainmail_* shield bell",
    "butcher": "rabbit_stew cooked_chicken cooked_porkchop",
    "cartographer": "map item_frame *_banner globe_banner_pattern",
    "cleric": "redstone lapis_lazuli glowstone ender_pearl experience_bottle",
    "farmer": "bread apple pumpkin_pie cookie cake golden_carrot glistering_melon_slice",
    "fisherman": "cod_bucket cooked_cod cooked_salmon campfire",
    "fletcher": "arrow flint bow crossbow",
    "leatherworker": "saddle",
    "librarian": "bookshelf lantern glass clock compass name_tag red_candle yellow_candle",
    "mason": "brick chiseled_stone_bricks dripstone_block *_terracotta quartz_block quartz_pillar",
    "shepherd": "shears *_wool *_carpet *_bed *_banner painting",
    "toolsmith": "diamond_hoe bell",
    "weaponsmith": "iron_axe bell",
    WANDERER: "*_sapling mangrove_propagule *_log *_seeds *_dye *_coral_block *_mushroom *_tulip "
    "cactus sugar_cane pumpkin kelp vine fern lily_pad sea_pickle small_dripleaf moss_block podzol "
    "rooted_dirt red_sand pointed_dripstone packed_ice blue_ice slime_ball glowstone gunpowder "
    "nautilus_shell pufferfish_bucket tropical_fish_bucket name_tag",
}
"""At some level, in some version. Each of them buys something, and so has emeralds too."""
_NEVER_SOLD = ("diamond", "_ingot", "_bucket", "compass")
_SECONDS, _SECONDS_TO_ASK, _SECONDS_SOLD_OUT = 3.0, 45.0, 120.0
_SHARED_BLOCKS_A_SECOND = 24.0
_MOST_ASKED, _MOST_KEPT = 8, 12
_ASK_EVERY, _LONGEST_WAIT = 20.0, 1300.0
"""A villager with a job site restocks within a day."""
_BELL, _APPRENTICE, _SALES_TO_TRAIN, _PROMOTED_WITHIN = "bell", 2, 5, 5.0
"""Only smiths sell bells, from their second level. That takes 10 experience, and a sale gives 2."""


@attrs.define
class State:
    merchants: dict[str, Merchant] = attrs.Factory(dict)
    """A restart must not forget those for whom we have gone mining."""
    waited: float = 0.0


@attrs.frozen
class _Choice:
    merchant: Merchant
    option: int
    trains: bool = False
    """The trade is made only to have it promoted."""


class Trade(Method):
    name = "trade"

    def ways(self, game: GameData) -> Iterable[Way]:
        """To search for a village, for what only its people sell."""
        yield Way(
            self.name,
            _BELL,
            _SECONDS_TO_ASK,
            source="village",
            habitat=Habitat(OVERWORLD, habitats.RARE, structure="village"),
            describe=lambda step: f"find a village's smith, who asks about 36 emerald a {_BELL}",
            luck=True,
        )

    def offers(self, world: World, run: ObtainRun) -> Iterator[Way]:
        deals = [
            (name, _Choice(merchant, option))
            for merchant in self._known(world, run).values()
            if merchant.dimension == world.dimension and _is_open(world, run, merchant)
            for option, deal in enumerate(merchant.deals)
            for name in _counts_as(world, run, merchant, deal)
        ]
        yield from (self._way(world, name, choice) for name, choice in deals)
        if all(name != _BELL for name, _ in deals):
            smiths = sellers_of(world.game, _BELL)
            for name, choice in deals:
                is_novice = choice.merchant.rank < _APPRENTICE
                if name == EMERALD and is_novice and choice.merchant.profession in smiths:
                    yield _training(choice)
        books = [name for name in run.state.wanted if name.startswith(f"{orders.BOOK}[")]
        for profession in dict.fromkeys(map(profession_of, self._unasked(world, run))):
            goods = _goods(world.game).get(str(profession), ())
            for name in (*goods, *(books if profession == "librarian" else ())):
                yield Way(self.name, name, _SECONDS_TO_ASK, source=profession, describe=_asking)

    def _way(self, world: World, name: str, choice: _Choice) -> Way:
        merchant = choice.merchant
        deal, far = merchant.deals[choice.option], _distance(world, merchant)
        # With no source, a plan sells what we carry before it gathers. It must not buy like that.
        is_sale = name == EMERALD
        return Way(
            self.name,
            name,
            _SECONDS + _SECONDS_SOLD_OUT * deal.sold_out + far / _SHARED_BLOCKS_A_SECOND,
            yields=deal.count,
            consumes={frozenset({item}): count for item, count in deal.price.items()},
            source=None if is_sale else merchant.profession,
            detail=choice,
            describe=lambda step: (
                f"trade {' and '.join(f'{n} {item}' for item, n in step.ingredients.items())} for "
                f"{step.times * deal.count} {name} with the {merchant.profession} at {merchant.at}"
                + ", once it has restocked"
                * deal.sold_out
            ),
        )

    async def nearest(self, world: World, ways: Sequence[Way]) -> Mapping[str, float]:
        """A way's seconds have the walk, since merchants of one profession stand apart."""
        return {way.source: 0.0 for way in ways if way.source and not way.habitat}

    async def can_begin(self, world: World, run: ObtainRun, step: Step) -> bool:
        return step.way.habitat is None

    async def perform(self, body: Body, run: ObtainRun, steps: Sequence[Step]) -> None:
        world, step, state = body.world, steps[0], run.state_of(self.name, State)
        try:
            if isinstance(choice := step.way.detail, _Choice):
                with trying_target(Reason.UNCONFIRMED, Reason.NOT_ALLOWED) as attempt:
                    await _take(body, run, state, choice, step)
                _give_up(body, run, choice.merchant.uuid, attempt.error)
                if choice.trains:
                    await world.until(lambda: self._has_risen(world, run, choice), _PROMOTED_WITHIN)
                return
            for entity in self._may_sell(world, run, step)[:_MOST_ASKED]:
                with trying_target(Reason.UNCONFIRMED) as attempt:
                    async with trading.talking_to(body, entity):
                        run.tell(f", asked the {profession_of(entity)} at {entity.position.cell}")
                _give_up(body, run, str(entity.uuid), attempt.error)
        finally:
            state.merchants = dict([*self._known(world, run).items()][-_MOST_KEPT:])

    def _known(self, world: World, run: ObtainRun) -> dict[str, Merchant]:
        return run.state_of(self.name, State).merchants | world.merchants

    def _unasked(self, world: World, run: ObtainRun) -> list[Entity]:
        """Or promoted since. One that is named, or kept in a boat or a cart, is somebody's."""
        known = self._known(world, run)
        return [
            each
            for each in trading.in_sight(world)
            if not (each.data.get("custom_name") or world.entities.vehicle_of(each))
            and _is_open(world, run, now := Merchant.of(each, world.dimension, ()))
            and (now.uuid not in known or known[now.uuid].rank != now.rank)
        ]

    def _has_risen(self, world: World, run: ObtainRun, choice: _Choice) -> bool:
        return any(str(each.uuid) == choice.merchant.uuid for each in self._unasked(world, run))

    def _may_sell(self, world: World, run: ObtainRun, step: Step) -> list[Entity]:
        sellers = {step.way.source, *sellers_of(world.game, step.item)}
        return [each for each in self._unasked(world, run) if profession_of(each) in sellers]


def sellers_of(game: GameData, item: str) -> list[str]:
    """The professions that may sell it."""
    return [profession for profession, goods in _goods(game).items() if item in goods]


@per_game
def _goods(game: GameData) -> Mapping[str, tuple[str, ...]]:
    names = [name for name in game.items.by_name if not name.startswith("stripped_")]
    return {
        profession: (EMERALD, *(n for each in listed.split() for n in fnmatch.filter(names, each)))
        for profession, listed in _MAY_SELL.items()
    }


def _training(sale: _Choice) -> Way:
    merchant = sale.merchant
    price = {item: n * _SALES_TO_TRAIN for item, n in merchant.deals[sale.option].price.items()}
    goods = " and ".join(f"{count} {item}" for item, count in price.items())
    return Way(
        Trade.name,
        _BELL,
        2 * _SECONDS_TO_ASK,
        consumes={frozenset({item}): count for item, count in price.items()},
        at_once=1,
        source=merchant.profession,
        detail=attrs.evolve(sale, trains=True),
        describe=lambda _: (
            f"sell {goods} to the {merchant.profession} at {merchant.at}, "
            f"so that it is promoted and may sell a {_BELL}"
        ),
    )


def _asking(step: Step) -> str:
    return f"ask the {step.way.source} what it takes for {step.count} {step.item}, and trade"


def _distance(world: World, merchant: Merchant) -> float:
    return world.pose.position.distance(merchant.at.centre)


def _is_open(world: World, run: ObtainRun, merchant: Merchant) -> bool:
    is_near = run.allows(world, merchant.at) and not world.is_off_limits(merchant.at)
    return is_near and merchant.uuid not in run.state.differing


def _counts_as(world: World, run: ObtainRun, merchant: Merchant, deal: Deal) -> list[str]:
    """The names in a plan that it would give us. What is enchanted is no ingredient."""
    is_over = deal.sold_out and merchant.profession == WANDERER
    if is_over or not deal.is_plain or any(name.endswith(_NEVER_SOLD) for name in deal.price):
        return []
    if not deal.enchantments or not (item := world.game.items.by_name.get(deal.item)):
        return [deal.item]
    goods = Stack(item, enchantments=deal.enchantments)
    met = [o.name for o in (*orders.stages(run.state.wanted), *SILK_TOOLS) if o.is_met_by(goods)]
    counts_as_plain = item.is_gear or deal.item == orders.BOOK
    return met + [deal.item] * (counts_as_plain and deal.item in run.state.wanted)


def _give_up(body: Body, run: ObtainRun, uuid: str, error: BodyError | None) -> None:
    """On that merchant, until the job is asked again. A refusal then names this as a cause."""
    if error:
        run.state.differing[uuid] = error.why
        body.progress.notes.append(error.why)


async def _take(body: Body, run: ObtainRun, state: State, choice: _Choice, step: Step) -> None:
    """Trade, or wait until we can. A new price, or selling out, calls for a new plan."""
    world, merchant, option = body.world, choice.merchant, choice.option
    planned = attrs.evolve(merchant.deals[option], sold_out=False)
    await windows.bring_out(body, step.ingredients)
    while True:
        entity = await _meet(body, merchant)
        with trying_target() as attempt:
            async with trading.talking_to(body, entity) as window:
                now = [Deal.of(offer) for offer in window.offers[option : option + 1]]
                if now == [planned]:
                    windows.check_carried(world, step.ingredients)
                    times = _SALES_TO_TRAIN if choice.trains else step.times
                    await trading.buy(body, entity, window, option, times, trading.Trading())
                    state.waited = 0.0
                if (
                    now != [attrs.evolve(planned, sold_out=True)]
                    or not merchant.deals[option].sold_out
                ):
                    return
        if attempt.error and attempt.error.reason != Reason.NOT_OPENED:
            raise attempt.error
        if state.waited >= _LONGEST_WAIT:
            state.waited = 0.0
            raise attempt.error or BodyError(
                f"the {merchant.profession} at {entity.position.cell} has not restocked in a day, "
                "so it may have no way to its job site",
                reason=Reason.NO_TARGET,
            )
        run.tell(", waiting for it")
        await trio.sleep(world.pace.scaled(_ASK_EVERY))
        state.waited += _ASK_EVERY


async def _meet(body: Body, merchant: Merchant) -> Entity:
    def sighted() -> Entity | None:
        near = trading.in_sight(body.world)
        return next((each for each in near if str(each.uuid) == merchant.uuid), None)

    if not sighted():
        await body.travel_until(sighted, [Goal.near(merchant.at.centre, 4.0, 4.0, 4.0)])
    if entity := sighted():
        return entity
    why = f"the {merchant.profession} that we met at {merchant.at} is gone"
    raise BodyError(why, reason=Reason.GONE)
