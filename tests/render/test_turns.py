import trio

from actors.eyes import Renderer
from actors.render import rendering
from tests.render.scenes import camera, flat, look
from tests.support.playing import virtual


@virtual
async def test_frames_take_turns_and_a_cancelled_one_gives_up_its_turn(monkeypatch):
    async def slowly(slices):
        await trio.sleep(10)

    async def draw(patience):
        with trio.move_on_after(patience):
            await renderer.render(flat(), camera(width=8, height=8, distance=16), look())
            finished.append(round(trio.current_time() - start))

    monkeypatch.setattr(rendering, "run_slices", slowly)
    renderer, finished = Renderer(), []
    async with trio.open_nursery() as running:
        running.start_soon(renderer.run)
        await trio.sleep(1)
        start = trio.current_time()
        async with trio.open_nursery() as askers:
            for patience in (3, 60, 60):
                askers.start_soon(draw, patience)
                await trio.sleep(0.1)
        running.cancel_scope.cancel()
    assert finished == [13, 23]
