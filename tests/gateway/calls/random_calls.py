"""Calls drawn from the tools' listed schemas, aimed at what the server's world holds."""

from actors import BlockPos, Stack
from tests.gateway.table import FEET, GROUND, at

NEVER = {
    # They reach beyond the simulator, or start a process.
    *("mc_accounts", "mc_connect", "mc_lan", "mc_ping", "mc_kit_image", "mc_kit_express"),
    # They change the rules by which we judge.
    *("mc_config", "mc_admin_config"),
}
OFTEN = {"mc_act": 24, "mc_goal": 12, "mc_sequence": 5, "mc_task": 4, "mc_say": 3} | dict.fromkeys(
    ("mc_move", "mc_dig", "mc_chest", "mc_craft", "mc_furnace", "mc_build"), 7
)
OFTEN["mc_menu"] = 3
"""Weights; any other tool has 1."""

KIT = {"iron_pickaxe": 1, "iron_sword": 1, "iron_helmet": 1, "cobblestone": 64, "oak_log": 8}
KIT |= {"raw_iron": 6, "coal": 6, "bread": 6, "sand": 8, "torch": 8, "lapis_lazuli": 9}
KIT |= {"iron_ingot": 4, "chest": 1, "red_bed": 1}
IN_CHEST = {"stick": 20, "dirt": 30, "apple": 5}
FIXTURES = {
    "chest": (3, FEET, 3),
    "furnace": (-3, FEET, 3),
    "crafting_table": (0, FEET, 4),
    "anvil": (-5, FEET, 0),
    "enchanting_table": (5, FEET, 0),
    "oak_fence_gate": (0, FEET, -4),
    "oak_sign": (2, FEET, 5),
}
ANIMALS = ("chicken", "cow")
NAMES = {
    "carried": tuple(KIT),
    "stored": tuple(IN_CHEST),
    "building": ("cobblestone", "cobblestone", "oak_log", "sand"),
    "natural": ("dirt", "grass_block", "stone", "oak_log"),
    "made": ("stick", "oak_planks", "stone_axe", "furnace", "torch", "iron_ingot", "dirt"),
    "smelted": ("raw_iron", "cobblestone", "sand"),
    "food": ("bread",),
    "tool": ("iron_pickaxe", "iron_sword"),
}
AIMS = {
    "mc_move": ["x=open"] * 3 + ["x=far"],
    "mc_dig": ["x=solid", "name=natural count"],
    "mc_build": ["name=building"],
    "mc_craft": ["name=made more"],
    "mc_furnace": ["name=smelted maxWaitSec"],
    "mc_give": ["name=made"],
    "mc_photo": ["width radius"],
    "mc_observe": ["width distance"],
    "mc_map": ["radius"],
    "mc_sequence": ["steps"],
    "block": ["x=solid"],
    "anvil": ["item=tool name=made action"],
    "attack": ["who"],
    "break": ["x=solid"],
    "bridge": ["x=deck name=building"],
    "enchant": ["item=tool option"],
    "equip": ["name=carried"],
    "jump": [""],
    "look": ["who", "x=solid"],
    "place": ["x=open name=building"],
    "shoot": ["who", "x=solid"],
    "toss": ["name=carried count"],
    "toward": ["who"],
    "use": ["x=fixture"],
    "useitem": ["name=food"],
    "write": ["x=open lines", "x=fixture lines", "lines", "lines title"],
    "put": ["name=carried count"],
    "take": ["name=stored count"],
    "click": ["slot", "label=stored", "label=carried to"],
    "breed": ["who"],
    "build": ["x=open blueprint"],
    "deliver": ["item=carried who"],
    "explore": ["radius"],
    "flatten": ["x=open radius"],
    "light": ["radius"],
    "pickup": ["radius", "item=natural"],
    "sort": ["radius"],
    "tunnel": ["count"],
    "follow": ["who"],
    "goto": ["x=far"],
    "guard": ["who", "x=open"],
    "hunt": ["who"],
    "obtain": ["item=made count"],
    "plan": ["steps=plan"],
    "note": ["text"],
}
"""What a tool, or one of its modes, is usually given, and of which kind. The rest is chance."""
STRAY = 0.015
"""How likely each other argument of the schema is."""
NUMBERS = {"count": (1, 9), "option": (0, 2), "budgetMs": (200, 6000), "hold": (0, 1500)}
NUMBERS |= {"radius": (4, 12), "width": (64, 64), "height": (36, 36), "distance": (8, 8)}
NUMBERS |= {"rotate": (0, 0), "slot": (9, 44)}
PLANNED = ("mc_goal", "mc_act", "mc_chest", "mc_craft", "mc_dig", "mc_furnace", "mc_move", "mc_say")
STEPS = {"move": "mc_move", "dig": "mc_dig", "say": "mc_say"}
STEPS |= dict.fromkeys(("equip", "place", "break", "toss", "look", "attack"), "mc_act")


def furnish(server, player):
    """A hill, a pond, two trees, stations, animals and a kit."""
    server.fill((-9, FEET, -9), (-6, FEET + 1, -6), "stone")
    server.fill((6, GROUND - 1, -9), (9, GROUND, -6), "water")
    for x in (-8, 8):
        server.fill((x - 1, FEET + 3, 7), (x + 1, FEET + 4, 9), "oak_leaves", distance=1)
        server.fill((x, FEET, 8), (x, FEET + 3, 8), "oak_log")
    for name, cell in FIXTURES.items():
        server.set_block(cell, name)
    stacks = [Stack(server.game.items.named(name), count) for name, count in IN_CHEST.items()]
    server.set_contents(FIXTURES["chest"], stacks)
    for x, name in enumerate(ANIMALS * 2):
        server.summon(name, (3 * x - 4.5, FEET, -2.5))
    for name, count in KIT.items():
        player.give(name, count)


class RandomCalls:
    def __init__(self, random, tools, server, where):
        """`tools` is what the client was told, and `where()` is the cell of our feet."""
        self._random, self._server, self._where = random, server, where
        self.schemas = {each.name: each.input_schema for each in tools if each.name not in NEVER}

    def draw(self):
        names = sorted(self.schemas)
        [tool] = self._random.choices(names, [OFTEN.get(name, 1) for name in names])
        return tool, self._arguments(tool)

    def _arguments(self, tool, **chosen):
        random, schema = self._random, self.schemas[tool]
        fields = schema["properties"]
        selector = next((k for k in ("mode", "action", "kind") if "enum" in fields.get(k, ())), "")
        if tool == "mc_goal" and random.random() < 0.3:  # A plan can hold all the rest.
            chosen.setdefault(selector, "plan")
        if selector and (tool != "mc_move" or random.random() < 0.3):  # It walks by default.
            chosen.setdefault(selector, random.choice(fields[selector]["enum"]))
        aim = random.choice(AIMS.get(chosen.get(selector)) or AIMS.get(tool, [""]))
        kinds = dict(word.partition("=")[::2] for word in aim.split())
        for key, field in fields.items():
            wanted = key in kinds or key in schema.get("required", ())
            chance = {"budgetMs": 0.2 * (tool != "mc_task"), "y": 0, "z": 0}.get(key, STRAY)
            if key not in chosen and (wanted or random.random() < chance):
                chosen |= self._values(key, field, kinds.get(key))
        return chosen

    def _values(self, key, field, kind):
        """Coordinates come together."""
        if key == "x":
            return at(*self._cell(kind or "open"))
        if key == "x1":
            low = self._cell("open")
            high = [each + self._random.randint(0, 1) for each in low]
            return dict(zip(("x1", "y1", "z1", "x2", "y2", "z2"), (*low, *high), strict=True))
        return {key: self._value(key, field, kind)}

    def _value(self, key, field, kind):
        random = self._random
        if "enum" in field:
            return random.choice(field["enum"])
        match field.get("type"), key:
            case "boolean", _:
                return random.random() < 0.7
            case "number", _:
                return random.randint(*NUMBERS.get(key, (1, 10)))
            case "array", "steps":
                step = self._plan_step if kind == "plan" else self._sequence_step
                return [step() for _ in range(random.randint(1, 4))]
            case "array", "lines":
                return [f"word{random.randrange(99)}" for _ in range(random.randint(0, 5))]
            case "array", _:
                return []
            case "object", _:
                return {}
            case _, "who":
                return random.choice(ANIMALS)
            case _, "message":
                return " ".join([f"word{random.randrange(10**6)}"] * random.choice((1, 1, 150)))
            case _, "command":
                return "/list"
            case _, "blueprint":
                return f"box cobblestone 0,0,0 {random.randint(0, 2)},1,0"
        return random.choice(NAMES[kind or self._random.choice(sorted(NAMES))])

    def _plan_step(self):
        tool = self._random.choice(PLANNED)
        if tool == "mc_goal":
            action = self._random.choice(("goto", "obtain", "build", "hunt"))
            return {"op": tool, "args": self._arguments(tool, action=action)}
        return {"op": tool, "args": self._arguments(tool)}

    def _sequence_step(self):
        op = self._random.choice(sorted(STEPS))
        arguments = self._arguments(STEPS[op], **{"mode": op} if STEPS[op] == "mc_act" else {})
        return {"op": op} | {key: value for key, value in arguments.items() if key != "mode"}

    def _cell(self, kind):
        random, here = self._random, self._where()
        if kind == "fixture":
            return random.choice(list(FIXTURES.values()))
        span = {"far": 30, "solid": 2}.get(kind, 4)
        x, z = (each + random.randint(-span, span) for each in (here.x, here.z))
        if kind == "deck":
            return x, here.y - 1, z
        heights = range(FEET + 2, GROUND - 9, -1)
        top = next((y for y in heights if self._server.block_name((x, y, z)) != "air"), GROUND)
        return BlockPos(x, top + (kind != "solid"), z)
