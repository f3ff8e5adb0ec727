import attrs

from actors import AccountType
from gateway.calls.tool import Call, Result, Tool
from gateway.common.arguments import argument, by_action, needed
from gateway.session.session import Session


@attrs.frozen(kw_only=True)
class Arguments:
    action: str = argument(default="list", choices=("list", "search", "use", "refresh"))
    inner_id: str | None = argument(key="innerID")
    query: str | None = argument()


async def run(call: Call, arguments: Arguments) -> Result:
    session = call.session
    match arguments.action:
        case "search":
            return await _search(session, needed("query", arguments.query, "search needs it"))
        case "use":
            return await _use(session, needed("innerID", arguments.inner_id, "use needs it"))
        case "refresh":
            return await _refresh(session, arguments.inner_id)
    listing = await session.accounts.list()
    call.notes += listing.problems
    if session.environment.username and not session.selected_account:
        call.notes.append("until one is chosen, mc_connect joins as the offline player MC_USERNAME")
    return listing.as_json() | {
        "total": len(listing.accounts),
        "selected": session.selected_account,
    }


async def _search(session: Session, query: str) -> Result:
    found = [view.as_json() for view in await session.accounts.search(query)]
    return {"query": query, "matched": len(found), "total": len(found), "accounts": found}


async def _use(session: Session, inner_id: str) -> Result:
    account = await session.accounts.find(inner_id)
    session.selected_account = account.inner_id
    return {"selected": account.as_json(), "note": "the next mc_connect uses it; this is not saved"}


async def _refresh(session: Session, inner_id: str | None) -> Result:
    account = await session.accounts.refresh(inner_id or session.selected_account)
    online, view = account.type is not AccountType.OFFLINE, account.as_json()
    result = {"refreshed": online, "type": account.type, "account": view}
    if not online:
        return result | {"note": "an offline account has no tokens to refresh"}
    auth = {"ok": True, "name": account.name, "uuid": view["uuid"]}
    return result | {"auth": auth | {"hasToken": account.has_credential}}


TOOL = Tool(
    "mc_accounts",
    "List, choose or refresh accounts.",
    Arguments,
    run,
    reads=by_action(list="", search="query", use="innerID", refresh="innerID"),
    reference="""
        `search` needs `query` and `use` needs `innerID` (or a name that only one account has).
        The choice lasts until the server exits. No secret is ever returned, and accounts are added
        only in a terminal, with `mcbody accounts`.
    """,
)
