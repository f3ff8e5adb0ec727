"""`bot.eyes`: pictures."""

import math
from collections.abc import Callable
from functools import partial
from typing import NoReturn

import attrs
import trio

from actors.builder.sketch import Sketch
from actors.context import BotContext
from actors.eyes.photo.unseen import Witness
from actors.eyes.photo.viewpoints import Subjects
from actors.eyes.photo.views import View, Viewing, view_of_sketch, views_of
from actors.game import BlockPos, GameData, Vec3
from actors.render.frame import Frame
from actors.render.kernel import KERNEL
from actors.render.look import Look
from actors.render.models import Appearance, Style
from actors.render.rendering import Renderer
from actors.render.scene import (
    NORMAL,
    Camera,
    Figure,
    Quality,
    Scene,
    figure_of,
    is_drawn,
    scene_of,
)
from actors.render.skins import SkinRules, Skins, Wearer
from actors.runtime import BodyError, Reason, off_loop
from actors.world import Entity
from actors.world.search import find_entity

_AT_OUR_EYES = 0.01


def built_in_style(game: GameData) -> Style:
    from actors.render.builtin import BuiltIn

    return BuiltIn(game)


def _veiled(scene: Scene) -> Scene:
    """Without the ore, loot and spawners that we have not seen. It blocks."""
    if scene.seen_from is None:
        return scene
    return attrs.evolve(scene, terrain=scene.seen_from[1].whole, seen_from=None)


class Eyes:
    """Seeing needs no turn with the body. What needs a world raises `Disconnected` without one."""

    def __init__(self, context: BotContext) -> None:
        self._context = context
        memory = context.settings.memory_dir
        self._skins = Skins(memory and memory / "skins")
        self._renderer = Renderer()
        context.session_tasks["the eyes"] = lambda _: self._renderer.forget_when_idle()
        self._look: tuple[object, Look] | None = None
        self.skin_rules = SkinRules()
        self.style: Callable[[GameData], Style] = built_in_style
        """Called off the loop, and again only if it or the game changes."""

    async def run(self) -> NoReturn:
        await self._renderer.run()

    async def prepare(self, patience: float = math.inf) -> None:
        """Load the ray caster, compiling it once on each machine. `render` does it if need be.

        Raises `BodyError` after `patience` seconds, and the compiling carries on.
        """
        with trio.move_on_after(patience):
            await KERNEL.load()
        if not KERNEL.loaded:
            raise BodyError(
                "the renderer is still being compiled, which happens once on each machine",
                reason=Reason.COMPILING,
                hint="repeat the call; queries and maps work meanwhile",
            )

    async def see(
        self, width: int = 854, height: int = 480, fov: float = 70, distance: float = 96
    ) -> Frame:
        """What we see now."""
        await self.prepare()
        await self.fetch_skins(distance)
        return await self.render(self.scene(), self.camera(width, height, fov, distance))

    def camera(
        self, width: int = 854, height: int = 480, fov: float = 70, distance: float = 96
    ) -> Camera:
        """At our eyes. Raises `BodyError` past a limit."""
        pose = self._context.world.pose
        return Camera(pose.eye, pose.yaw, pose.pitch, width, height, fov, distance)

    def scene(self, *, entities: bool = True, ourselves: bool = False) -> Scene:
        """This moment. Players wear the skins fetched so far, or else ours."""
        world = self._context.world
        shown = [entity for entity in world.entities if entities and is_drawn(entity)]
        shown = list(filter(world.vision.shows, shown))
        figures = [self._dressed(figure_of(entity), self._wearer(entity)) for entity in shown]
        if ourselves:
            pose = world.pose
            us = Figure(world.entity_id, Appearance("player"), pose.position, pose.yaw, pose.pitch)
            figures.append(self._dressed(us, self._own_wearer()))
        return scene_of(world, figures)

    def subjects(self, scene: Scene, who: str | None, target: Vec3 | None = None) -> Subjects:
        """For `frame_photo`, in a scene just taken with `ourselves`.

        `who` is a player, ourselves included, or the nearest mob of a kind. Raises `BodyError`.
        """
        if who is None:
            return Subjects(target=target)
        world = self._context.world
        ourselves = who.strip().lower() == world.name.lower()
        wanted = world.entity_id if ourselves else find_entity(world, who).id
        person = next((figure for figure in scene.figures if figure.id == wanted), None)
        if person is None:
            raise BodyError(
                f"{who} is invisible or dead",
                reason=Reason.NO_TARGET,
                hint="try again when they show",
            )
        return Subjects(person, target)

    async def views(self, scene: Scene, subjects: Subjects, viewing: Viewing) -> list[View]:
        """Of a building, or as `viewing` chooses, ready to `render`. Raises `BodyError`.

        There are none if `frame_photo` should choose. They show no cave that we have not seen.
        """
        witness = self._witness()
        return await off_loop(lambda: views_of(witness, _veiled(scene), subjects, viewing))

    async def view_of(self, sketch: Sketch, width: int = 768, height: int = 480) -> View:
        """Of a dry run's `sketch`, standing on its site."""
        witness, scene, size = self._witness(), self.scene(entities=False), (width, height)
        return await off_loop(lambda: view_of_sketch(witness, _veiled(scene), sketch, size))

    def _witness(self) -> Witness:
        world = self._context.world
        eye = None if world.vision.xray else world.pose.eye
        return Witness(world.game, eye, world.claims.frozen())

    @property
    def clicks(self) -> list[tuple[float, BlockPos]]:
        """For a `Lookout`: when and where we lately dug, placed or used a block."""
        return list(self._context.parts.hands.clicks)

    async def fetch_skins(self, distance: float, *, ourselves: bool = False) -> None:
        """Of the nearest players, as far as `skin_rules` allow. A failure is only logged."""
        world = self._context.world
        gaps = {entity: entity.position.distance(world.pose.position) for entity in world.entities}
        near = sorted((entity for entity in gaps if gaps[entity] <= distance), key=gaps.__getitem__)
        wearers = [self._own_wearer()] * ourselves + list(filter(None, map(self._wearer, near)))
        await self._skins.fetch(wearers, self.skin_rules)

    async def render(self, scene: Scene, camera: Camera, quality: Quality = NORMAL) -> Frame:
        """In our `style`. Cancelling stops it within a slice of rows.

        A camera that is not at our eyes shows no ore, loot or spawner that we have not seen.
        """
        if scene.seen_from and scene.seen_from[0].distance(camera.eye) > _AT_OUR_EYES:
            scene = await off_loop(partial(_veiled, scene))
        game, style, kept = scene.game, self.style, self._look
        if kept is None or kept[0] is not style or kept[1].game is not game:
            look = await off_loop(lambda: Look(game, style(game)), abandon=True)
            kept = self._look = style, look
        return await self._renderer.render(scene, camera, kept[1], quality)

    def _wearer(self, entity: Entity) -> Wearer | None:
        if entity.type.name != "player":
            return None
        return Wearer(entity.profile, self._context.world.roster.textures.get(entity.uuid))

    def _own_wearer(self) -> Wearer:
        world = self._context.world
        listed = (uuid for uuid, name in world.entities.players.items() if name == world.name)
        return Wearer(world.name, next(map(world.roster.textures.get, listed), None))

    def _dressed(self, figure: Figure, wearer: Wearer | None) -> Figure:
        if wearer is None or (skin := self._skins.of(wearer)) is None:
            return figure
        variant = "slim" if skin.slim else None
        appearance = attrs.evolve(figure.appearance, skin=skin.texture, variant=variant)
        return attrs.evolve(figure, appearance=appearance)
