"""Chinese names of common blocks, items and mobs, accepted wherever a name is typed."""

from types import MappingProxyType

_WOODS = {
    "橡木": "oak",
    "云杉": "spruce",
    "白桦": "birch",
    "丛林": "jungle",
    "金合欢": "acacia",
    "深色橡木": "dark_oak",
    "红树": "mangrove",
    "樱花": "cherry",
}
_TOOL_TIERS = {
    "木": "wooden",
    "石": "stone",
    "铁": "iron",
    "金": "golden",
    "钻石": "diamond",
    "下界合金": "netherite",
}
_TOOLS = {"镐": "pickaxe", "斧": "axe", "锹": "shovel", "铲": "shovel", "锄": "hoe", "剑": "sword"}
_ARMOUR_TIERS = {"皮革": "leather", "铁": "iron", "金": "golden", "钻石": "diamond"}
_ARMOUR = {"头盔": "helmet", "胸甲": "chestplate", "护腿": "leggings", "靴子": "boots"}
_ORES = {
    "煤": "coal",
    "铁": "iron",
    "铜": "copper",
    "金": "gold",
    "钻石": "diamond",
    "红石": "redstone",
    "青金石": "lapis",
    "绿宝石": "emerald",
}
_SINGLE = """
石头 stone  圆石 cobblestone  深板岩 deepslate  泥土 dirt  草方块 grass_block  沙子 sand
沙砾 gravel  黏土 clay  黑曜石 obsidian  基岩 bedrock  玻璃 glass  水 water  熔岩 lava  岩浆 lava
火把 torch  工作台 crafting_table  熔炉 furnace  箱子 chest  梯子 ladder  木棍 stick  煤炭 coal
木炭 charcoal  铁锭 iron_ingot  金锭 gold_ingot  粗铁 raw_iron  钻石 diamond  红石 redstone
绿宝石 emerald  面包 bread  苹果 apple  小麦 wheat  胡萝卜 carrot  马铃薯 potato  牛排 cooked_beef
盾牌 shield  弓 bow  箭 arrow  桶 bucket  水桶 water_bucket  剪刀 shears  僵尸 zombie
骷髅 skeleton  苦力怕 creeper  蜘蛛 spider  末影人 enderman  女巫 witch  史莱姆 slime  溺尸 drowned
猪 pig  牛 cow  羊 sheep  绵羊 sheep  鸡 chicken  马 horse  狼 wolf  猫 cat  村民 villager
铁傀儡 iron_golem  红树树苗 mangrove_propagule
""".split()  # noqa: SIM905 (pairs read better as text)


def _combined(first: dict[str, str], second: dict[str, str]) -> dict[str, str]:
    return {a + b: f"{first[a]}_{second[b]}" for a in first for b in second}


CHINESE_NAMES = MappingProxyType(
    _combined(_WOODS, {"原木": "log", "木板": "planks", "树叶": "leaves", "树苗": "sapling"})
    | _combined(_TOOL_TIERS, _TOOLS)
    | _combined(_ARMOUR_TIERS, _ARMOUR)
    | _combined(_ORES, {"矿": "ore", "矿石": "ore"})
    | dict(zip(_SINGLE[::2], _SINGLE[1::2], strict=True))
)
