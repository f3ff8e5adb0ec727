"""The subcommands of `mcbody`. To add one, write its module and give its usage here.

A module is named as it is typed, and is imported only then. Its `main(words) -> int` is given the
words after the name, and may raise `Misuse` or `Failure`.
"""

from types import MappingProxyType

USAGES = MappingProxyType(
    {
        "accounts": """\
mcbody accounts [help]
    manage the accounts""",
        "agent": """\
mcbody agent [--env-file FILE] [--sim [--seed N]] [OPTIONS]
    play with no MCP host, taking MC_OWNER's orders in chat; see docs/guides/agent.md""",
        "config": """\
mcbody config claude|cursor|vscode [--server HOST[:PORT]] [--username NAME] [OPTIONS]
mcbody config claude|cursor|vscode --http [PORT] [--host ADDRESS] [--bots A,B,C]
    print what that client needs to start mcbody, or to reach a running one""",
        "demo": """\
mcbody demo [--seed N] [--out DIR]
    watch an MCP client go from nothing to an iron pickaxe; pictures go to DIR""",
        "doctor": """\
mcbody doctor HOST[:PORT] [--version V] [--account ID] [--state-dir DIR]
    check that we can play on a server""",
        "instance": """\
mcbody instance create NAME [--version V] [--preset test] [--seed N] [--port N]
    [--jar FILE] [--loader vanilla|paper|fabric] [--accept-eula]
    [--java PATH] [--jvm-arg ARG]... [--host ADDRESS]
mcbody instance start NAME [--wait SECONDS] [--accept-eula]
mcbody instance stop NAME [--grace SECONDS]
mcbody instance list | status NAME | reset NAME [--force]
    run local servers: the simulator, or a jar of yours; each takes --json""",
        "knowledge": """\
mcbody knowledge index DIR | forget DIR | search WORDS
    import the .md and .txt guides that mc_knowledge searches""",
        "photo": """\
mcbody photo --world DIR --at X,Y,Z [--radius N] [--size WxH] [--time TICKS] [--out FILE]
    photograph a place in a saved world, with no server""",
        "selftest": """\
mcbody selftest HOST[:PORT] --at X,Y,Z [--json FILE] [--only A,B] [--version V] [--account ID]
    as an operator, play checks that the server judges, in a box of 13x11x13 around X,Y,Z""",
    }
)
