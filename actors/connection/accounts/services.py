"""Where Microsoft's and Mojang's services are, and who we say we are."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Self

import attrs

if TYPE_CHECKING:
    import httpx2

DEFAULT_CLIENT_ID = "00000000441cc96b"
CLIENT_ID_VARIABLE = "MCP_MC_AGENT_MSA_CLIENT_ID"


@attrs.frozen(kw_only=True)
class AuthServices:
    """Every fixed URL that signing in uses. A Yggdrasil server's URL is part of its account."""

    client_id: str = DEFAULT_CLIENT_ID
    live_device_code: str = "https://login.live.com/oauth20_connect.srf"
    live_token: str = "https://login.live.com/oauth20_token.srf"
    azure_device_code: str = "https://login.microsoftonline.com/consumers/oauth2/v2.0/devicecode"
    azure_token: str = "https://login.microsoftonline.com/consumers/oauth2/v2.0/token"
    xbox_user: str = "https://user.auth.xboxlive.com/user/authenticate"
    xbox_device: str = "https://device.auth.xboxlive.com/device/authenticate"
    xbox_title: str = "https://title.auth.xboxlive.com/title/authenticate"
    xbox_xsts: str = "https://xsts.auth.xboxlive.com/xsts/authorize"
    minecraft_login: str = "https://api.minecraftservices.com/authentication/login_with_xbox"
    entitlements: str = "https://api.minecraftservices.com/entitlements/mcstore"
    profile: str = "https://api.minecraftservices.com/minecraft/profile"
    certificates: str = "https://api.minecraftservices.com/player/certificates"
    session_join: str = "https://sessionserver.mojang.com/session/minecraft/join"
    timeout: float = 10.0
    """Seconds for one request, from connecting to the last byte."""
    transport: "httpx2.AsyncBaseTransport | None" = None
    """Carries every request in place of the network."""

    @classmethod
    def from_environment(cls, env: Mapping[str, str]) -> Self:
        return cls(client_id=env.get(CLIENT_ID_VARIABLE, "").strip().lower() or DEFAULT_CLIENT_ID)

    @property
    def uses_azure(self) -> bool:
        """The default id is a console title, known to live.com; a user's own is an Azure app."""
        return self.client_id != DEFAULT_CLIENT_ID
