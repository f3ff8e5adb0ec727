"""How each order is said, as patterns for a whole `Clause`. The first that fits counts."""

import re
from types import MappingProxyType

from gateway.agent.numbers import CHINESE_NUMBER
from gateway.agent.orders import Spot, Verb

_HERE = r"(?:(?:right|over|around|round) )?(?:here|this (?:area|place|spot|ground|land))"
_HOME = r"(?:(?:the|my|our) )?(?:home|base|house)"
_HERE_ZH = r"(?:这里|这儿|这边|这附近|附近|周围|这块地|这片地|这个地方|这)"
_HOME_ZH = r"(?:我们的|我的|咱们的)?(?:家|基地)"
_NUMBER = r"(?:[xyz] ?[=:]? ?)?(-?[0-9]{1,8}(?:\.[0-9]+)?)"
POINT = rf"(?:coords |coordinates |坐标)?[ (]*{_NUMBER}[ ,、/]+{_NUMBER}(?:[ ,、/]+{_NUMBER})?\)?"
THERE = r" (?:over )?there$|^在那[里儿边]?"
PLACES = (
    (Spot.HERE, rf" (?:in |on )?{_HERE}$|^在{_HERE_ZH}"),
    (Spot.HOME, rf" (?:at|near|by|around) {_HOME}$|^在{_HOME_ZH}(?:里|附近|旁边|周围)?"),
    (None, THERE),
)
ANIMALS = MappingProxyType(
    {"牛": "cow", "羊": "sheep", "绵羊": "sheep", "猪": "pig", "鸡": "chicken", "兔子": "rabbit"}
    | {"cattle": "cow", "hen": "chicken", "mooshroom": "mooshroom"}
    | {name: name for name in ("cow", "sheep", "pig", "chicken", "rabbit")}
)
DIRECTIONS = MappingProxyType({"北": "north", "东": "east", "南": "south", "西": "west"})
_ANIMAL = f"(?P<who>{'|'.join(ANIMALS)})"
_WAY = r"(?: (?:to the |towards the |going |heading )?(?P<way{}>north|east|south|west)(?:wards?)?)?"
_LENGTH = r"(?: (?:for |of )?(?P<count{}>[a-z0-9 -]+?)[ -]blocks?(?: long| deep)?)?"
_ITEM = r"(?P<item>.+?)"
PLAIN = (
    (Verb.HELP, r"help|commands|what can you do|帮助|命令|指令|[能会]做什么"),
    (
        Verb.STATUS,
        r"status|where are you|what are you (?:doing|up to)|how are you doing"
        r"|状态|在哪[里儿]?|在[干做](?:什么|嘛|啥)",
    ),
    (
        Verb.INVENTORY,
        r"(?:(?:show|tell) (?:me )?|check |list )?"
        r"(?:(?:your )?(?:inventory|inv|items)|what you have)"
        r"|what (?:items )?(?:do you have|have you got|you got|are you carrying)(?: on you)?"
        r"|whatcha got|what(?:s| is| do you have) in your (?:inventory|inv|bag|pockets)"
        r"|(?:看看|查看)?(?:你?的)?(?:背包|物品栏)"
        r"|的?(?:身上|背包里?|包里|手里)?都?(?:有|带了|带着)些?(?:什么|啥|哪些)(?:东西|物品)?",
    ),
    (
        Verb.WHERE,
        rf"where(?:s| is| are| did you (?:put|leave)| do we keep) (?:all )?"
        rf"(?:my |our |the )?{_ITEM}(?: at)?",
    ),
    (Verb.WHERE, rf"把?(?:我们?的)?{_ITEM}(?:放在|放到|放|在)哪[里儿]?"),
    (
        Verb.STOP,
        r"(?:(?:stop|halt|cancel|abort) ?)+"
        r"(?:it|that|everything|what youre doing|[a-z]+ing(?: me)?)?"
        r"|never ?mind|(?:停[止下]?)+来?|取消|住手|站住|算了?|别[挖砍做干]",
    ),
    (
        Verb.PHOTO,
        r"take (?:my|an?) (?:picture|photo|pic)(?: of me)?|photograph me"
        r"|(?:给我)?(?:拍我|拍一?[张个]?照片?|照一?[张个]?相)",
    ),
    (
        Verb.SET_HOME,
        rf"(?:this|here|this place)(?: is|s) (?:your |(?:our |my |your )?new )?{_HOME}|home is here"
        rf"|(?:set|mark|make|remember|call) (?:(?:this|here|this place) (?:as )?)?{_HOME}(?: here)?"
        rf"|sethome|{_HERE_ZH}就?是(?:你的|新)?{_HOME_ZH}|把?{_HERE_ZH}(?:设为|设成|当作|当成|记为){_HOME_ZH}"
        rf"|把?家[设安定]在{_HERE_ZH}",
    ),
    (
        Verb.FOLLOW,
        r"follow(?: me)?|come (?:with me|along)|(?:stay|stick) (?:with|close to) me"
        r"|keep following me"
        r"|跟[着随上紧]?我(?:走|来|一起走)?|跟随|跟上",
    ),
    (
        Verb.STAY,
        r"(?:stay|wait|stand|sit)(?: (?:right )?(?:here|there)| put| still| where you are)?"
        r"(?: for me| until i (?:come|get) back)?|(?:dont|do not) move|hold (?:your )?position"
        rf"|(?:[待呆留站等]在|在)(?:{_HERE_ZH}|那[里儿]?|原地)(?:等着?我?|[待呆]着)?(?:别动|不要动|别走)?"
        r"|原地(?:待命|等着?我?|别动|不动)|(?:[待呆站]着)?(?:别动|不要动|不许动)|[待呆]着|等着?我?|等等",
    ),
    (
        Verb.GUARD_ME,
        r"(?:guard|protect|defend|cover) me(?: from (?:the )?(?:mobs|monsters|zombies))?"
        r"|watch my back|keep me safe|be my bodyguard|(?:保护|守护|保卫|掩护|护送)好?我",
    ),
    (
        Verb.COME,
        r"come(?: back| on| over)?(?: here| to me)?|(?:get|walk) (?:over|back) here|go to me|return"
        rf"|过?来|回来"
        rf"|(?:过来|来到?|回?到)(?:我{_HERE_ZH}|我身边|我旁边|{_HERE_ZH})来?|来找我",
    ),
    (
        Verb.GO_HOME,
        rf"(?:go|head|come|get|walk|run|return)(?: back)?(?: to)? {_HOME}|home"
        rf"|[回去]到?{_HOME_ZH}里?去?",
    ),
    (
        Verb.SLEEP,
        r"(?:go (?:to )?)?(?:get some )?sleep|(?:go to|get in|get into) bed|bedtime"
        r"|(?:its )?time (?:for bed|to sleep)|该?去?(?:上床)?睡一?觉?|上床",
    ),
    (Verb.EXPLORE, r"(?:go )?explore(?: around)?|去?(?:探索|探险)(?:周围|附近)?"),
    (Verb.DIG_IN, r"dig in|(?:hide|dig in) for the night|挖个?洞(?:躲起来|过夜)|躲起来"),
    (
        Verb.SORT,
        r"(?:sort|organi[sz]e|tidy)(?: out| up)?(?: all)?(?: the| my| our)? (?:chests?|storage)"
        r"(?: out)?|sort|(?:整理|收拾|分类)(?:一下|下)?箱子|把箱子(?:整理|收拾|分类)好?",
    ),
    (
        Verb.STORE,
        r"(?:store|deposit|stash) (?:your (?:stuff|things|items)|everything)"
        r"|put (?:your (?:stuff|things|items)|everything) (?:away|in (?:the|a) chests?)"
        r"|把东西(?:存|放)(?:起来|[进到]箱子里?)|存东西",
    ),
    (
        Verb.HARVEST,
        r"harvest(?: the| my| our)?(?: crops| fields?| farm)?|收割(?:庄稼)?|收(?:庄稼|菜)",
    ),
)
AT_A_PLACE = (
    (
        Verb.GUARD,
        rf"(?:guard|protect|defend)(?: (?P<home>{_HOME}))?|(?:stand|keep) (?:guard|watch)|站岗|放哨"
        rf"|(?:守[住着护卫好]?|保护|保卫|看好?)(?:(?P<home2>{_HOME_ZH}|房子)|在?(?P<here>{_HERE_ZH}))",
    ),
    (
        Verb.SHELTER,
        r"(?:build|make)(?: me| us| yourself)?(?: an?)?(?: small| little| simple)? "
        r"(?:shelter|house|hut|home|base)(?: for (?:me|us))?"
        r"|(?:给我们?)?(?:盖|建造?|造|搭建?|做)一?[个间座栋]?小?(?:房子?|屋子?|木屋|庇护所|避难所|家)",
    ),
    (
        Verb.PLANT,
        rf"(?:make|build|start|plant) (?:me |us )?an? (?:{_ITEM} )?(?:farm|field)"
        r"|种[田地]|[做建造开]一?[个块片]?农[田场]",
    ),
    (Verb.PLANT, rf"(?:(?:plant|sow|grow|farm) (?:me |us )?|种植?(?:一?片)?){_ITEM}"),
    (
        Verb.BREED,
        rf"(?:breed|raise) (?:(?:some|the|my|our|more) |(?P<count>[a-z0-9 -]+) )?{_ANIMAL}s?",
    ),
    (
        Verb.BREED,
        rf"(?:繁殖|饲养|养殖?)(?:一下|一?些|一?点|几[头只]|(?P<count>{CHINESE_NUMBER})[头只个]?)?{_ANIMAL}",
    ),
    (
        Verb.TUNNEL,
        rf"(?:(?:dig|make|mine|build|start)(?: me| us)?(?: an?)?{_LENGTH.format('')} )?"
        r"(?:tunnel|corridor|(?P<staircase>staircase|stairs(?= down))(?: down)?"
        rf"|(?P<mine>(?:branch |strip |(?<=a ))mine)){_WAY.format('')}{_LENGTH.format(2)}"
        + _WAY.format(2),
    ),
    (
        Verb.TUNNEL,
        rf"(?:[往向朝](?:(?P<way>[北东南西])[边面方]?|下))?挖一?[条个]?(?:(?P<count>{CHINESE_NUMBER})格长?的?)?"
        r"(?:隧道|通道|地道|(?P<staircase>楼梯|阶梯)|(?P<mine>矿道|鱼骨矿道))",
    ),
    (
        Verb.FLATTEN,
        r"(?:flatten|level)(?: out)?(?: (?:this|it|the (?:ground|area|land)))?(?: out)?"
        rf"|(?:整平|铲平|推平|平整|弄平|填平)(?:一下)?(?:{_HERE_ZH}|地面|土地)?"
        rf"|把(?:{_HERE_ZH}的?地?|地面?)(?:整平|铲平|推平|平整|弄平|填平)",
    ),
    (
        Verb.LIGHT,
        rf"(?:light|torch)(?: up)?(?: (?:this|it|the (?:area|place)|{_HERE}|(?P<home>{_HOME})))?"
        r"(?: up)?|(?:put|place)(?: up| down)?(?: some)? torches(?: around| down| up)?"
        rf"|(?:照亮|点亮)(?:一下)?{_HERE_ZH}?|把{_HERE_ZH}(?:照亮|点亮|弄亮)|[插放]上?一?[些点]?火把",
    ),
    (
        Verb.PICKUP,
        r"pick (?:that|this|it|those|these|them|everything|(?:that|this|the|my) (?:stuff|items)) up"
        r"|pick ?up(?: that| this| those| these| everything)?"
        r"|(?:pick ?up|collect|grab)(?: all)?(?: the| my| that| those| these| this)? "
        r"(?:stuff|items|drops|things|loot)"
        r"|(?:把(?:它们?|[这那][个些]?|(?:地上的|我的)?(?:东西|物品|掉落物))都?)?[捡拾]起来?"
        r"|(?:捡起?|拾取)(?:一下)?(?:[这那][个些]|(?:地上的|我的)?(?:东西|物品|掉落物))?",
    ),
)
GO = re.compile(
    rf"(?:(?:go|walk|move|come|run|head|travel)(?: over)?(?: ?to)?"
    rf"|去|到|走到|前往|移动到) ?{POINT}去?"
)
FETCHES = (
    (
        Verb.COLLECT,
        r"(?:collect|gather|mine|get|grab|find|obtain|harvest|(?:chop|cut)(?: down)?|dig(?: up)?) "
        r"|收集|采集|挖|砍|采|弄|搞|找",
    ),
    (Verb.MAKE, r"(?:make|craft|smelt|bake|build) |制作|制造|合成|打造|做|造|烧"),
    (
        Verb.COLLECT,
        r"(?P<me>(?:give|hand|pass|toss) (?=me )|(?:bring|fetch) |(?:i need|i want|id like) "
        r"|can i (?:have|get) |拿|带|我(?:需要|想要|要)|来(?=[一两点些个])|(?<=给我)"
        r"|把(?=.+(?:给我|[拿带送]过?来)$))|give (?=.+ to me$)",
    ),
)
FOR_ME = re.compile(
    r"^(?:me|us) | (?:for|to) (?:me|us)$|都?(?:[交拿送带]?过?来?给我|[拿带送]?过来|[拿带送]来)$"
)
HAND_OVER = re.compile(
    r"(?:give|bring|hand) (?:(?:it|them) (?:back )?(?:to me|here|back|over)|me (?:it|them))"
    r"|(?:把它们?)?(?:[交拿送带]?给我|[拿送带][过回]来)"
)
UNFOLLOW = re.compile(r"(?:dont|do not) follow(?: me)?(?: any ?more)?|(?:别|不要|不用)再?跟着?我?")
NEGATION = re.compile(r"(?:dont|do not|never|no need|not)\b|别|不[要用许准必]")
REMARK = re.compile(
    r"(?:its|it is) (?:getting )?(?:dark|late|night)|good (?:job|work)|well done|天快?黑"
    r"|(?P<hungry>(?:im|i am) (?:so )?(?:hungry|starving)|我好?饿)"
)
ARRIVAL = re.compile(r"(回家|过来|回来|come (?!to )|go home to )(.+)")
