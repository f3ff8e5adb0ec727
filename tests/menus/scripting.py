"""A plugin's menus on the simulator."""

import pytest

from actors import BodyError, Stack
from actors.protocol import messages as m
from actors.sim.server.windows.plugins import ScriptedMenu


def stack(server, name, label=None, *lore, count=1):
    return Stack(server.game.items.named(name), count, custom_name=label, lore=lore)


class Plugin:
    """Shows pages, and records the clicks on them."""

    def __init__(self, game, **options):
        self.game, self.options, self.clicks = game, options, []

    def show(self, title, buttons, actions=None):
        """`buttons` are by slot: an item, its label and its lore. The rest is filler."""
        server = self.game.server
        self.stacks = [stack(server, "gray_stained_glass_pane", " ")] * 27
        for slot, button in buttons.items():
            self.set(slot, *button)

        def on_click(click):
            self.clicks.append((click.slot, click.button, click.mode))
            (actions or {}).get(click.slot, lambda: None)()

        ScriptedMenu(self.game.player, title, self.stacks, on_click, **self.options).open()

    def set(self, slot, *button):
        self.stacks[slot] = stack(self.game.server, *button)

    def shop(self):
        buttons = {11: ("diamond", "Diamond", "Price: 5"), 15: ("bread", "Bread", "Price: 1")}
        self.show("Shop", buttons, {11: self.sell})

    def sell(self):
        self.game.player.give("diamond")
        self.say("Sold")

    def say(self, text):
        self.game.player.send(m.SystemChat(text))

    def on(self, kind, action, ticks=1):
        """Take over messages of that kind."""

        def hear(message):
            if isinstance(message, kind):
                self.game.server.schedule(ticks, action)
            return isinstance(message, kind) and kind is not m.UseItemOn

        self.game.server.faults.drop = hear

    def offer(self, label, command, runs=True):
        spans = m.Span("Well? "), m.Span(label, command, runs=runs)
        self.game.player.send(m.SystemChat("", spans=spans))

    @property
    def is_open(self):
        return self.game.player.window is not self.game.player.own_window


async def refusal(work):
    with pytest.raises(BodyError) as caught:
        await work
    return caught.value
