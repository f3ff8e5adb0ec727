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
铁傀儡 iron_golem  红树树苗 mangrove_propagule  兔子 rabbit  哞菇 mooshroom  甜菜根 beetroot
南瓜 pumpkin  西瓜 melon  甘蔗 sugar_cane  竹子 bamboo  仙人掌 cactus  甜浆果 sweet_berries
可可豆 cocoa_beans  小麦种子 wheat_seeds  鸡蛋 egg  奶桶 milk_bucket  熔岩桶 lava_bucket  糖 sugar
生牛肉 beef  生猪排 porkchop  熟猪排 cooked_porkchop  生羊肉 mutton  熟羊肉 cooked_mutton
熟鸡肉 cooked_chicken  烤马铃薯 baked_potato  蛋糕 cake  腐肉 rotten_flesh  骨头 bone
骨粉 bone_meal  线 string
羽毛 feather  皮革 leather  火药 gunpowder  燧石 flint  末影珍珠 ender_pearl  纸 paper
书 book  书架 bookshelf  粗金 raw_gold  粗铜 raw_copper  铜锭 copper_ingot  青金石 lapis_lazuli
花岗岩 granite  闪长岩 diorite  安山岩 andesite  深板岩圆石 cobbled_deepslate  石砖 stone_bricks
打火石 flint_and_steel  钓鱼竿 fishing_rod  弩 crossbow  灯笼 lantern  铁砧 anvil  碗 bowl
附魔台 enchanting_table  指南针 compass  白色羊毛 white_wool  白色床 white_bed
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
