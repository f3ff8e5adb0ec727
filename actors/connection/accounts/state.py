"""The account files of one state directory, and the rules for changing them together."""

from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path

import trio

from actors.connection.accounts.records import Account, Profile
from actors.connection.accounts.roster import RosterFile
from actors.connection.accounts.vault import Credentials, TokenCaches
from actors.runtime import TICK, Busy, off_loop
from actors.runtime.files import locked

TURN_SECONDS = 30.0


async def keep(write: Callable[[], None]) -> None:
    """Write even if cancelled: issuing the token being saved may have revoked the one on disk."""
    with trio.CancelScope(shield=True):
        await off_loop(write)


class AccountFiles:
    def __init__(self, state_dir: Path, legacy_dir: Path | None) -> None:
        folders = (state_dir,) if legacy_dir is None else (state_dir, legacy_dir)
        self._state_dir = state_dir
        self.roster = RosterFile(folders)
        self.credentials = Credentials(folders)
        self.caches = TokenCaches(folders)

    async def find(self, wanted: str | None) -> Account:
        return await off_loop(lambda: self.roster.read().find(wanted))

    async def note_player(
        self, account: Account, profile: Profile, user_id: str | None = None
    ) -> None:
        """Record the name and UUID that the auth service gave, if they are news."""
        known = (account.uuid, account.name, account.user_id)
        if known == (profile.uuid, profile.name, user_id or account.user_id):
            return

        def write() -> None:
            with self.roster.edit() as roster:
                roster.set_player(account, profile, user_id)

        await keep(write)

    @asynccontextmanager
    async def turn(self, account: Account) -> AsyncIterator[Account]:
        """Be the only task, in any process, that changes this account's secrets.

        Two renewals at once would revoke each other's token, and one during a removal would
        leave secrets behind. Yields the account as it now is; raises if it has been removed.
        """
        deadline = trio.current_time() + TURN_SECONDS
        with ExitStack() as held:
            while not _try_lock(held, self._state_dir / account.inner_id):
                if trio.current_time() > deadline:
                    raise Busy(f"another process is signing in as {account.name}", hint="try again")
                await trio.sleep(TICK)
            yield await self.find(account.inner_id)


def _try_lock(held: ExitStack, path: Path) -> bool:
    # This never waits, and a lock belongs to the thread that took it, so it stays on the loop.
    try:
        held.enter_context(locked(path, timeout=0))
    except Busy:
        return False
    return True
