"""Offline, Yggdrasil and Microsoft accounts, and the files that hold them."""

from actors.connection.accounts.identity import ChatKeys, Identity, OfflineIdentity, offline_uuid
from actors.connection.accounts.oauth import DeviceCode
from actors.connection.accounts.records import AccountType, AccountView, AuthServer, Listing
from actors.connection.accounts.services import AuthServices
from actors.connection.accounts.store import AccountStore

__all__ = [
    "AccountStore",
    "AccountType",
    "AccountView",
    "AuthServer",
    "AuthServices",
    "ChatKeys",
    "DeviceCode",
    "Identity",
    "Listing",
    "OfflineIdentity",
    "offline_uuid",
]
