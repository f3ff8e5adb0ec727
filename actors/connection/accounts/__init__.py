"""Offline, Yggdrasil and Microsoft accounts, and the files that hold them."""

from actors.connection.accounts.identity import ChatKeys as ChatKeys
from actors.connection.accounts.identity import Identity as Identity
from actors.connection.accounts.identity import OfflineIdentity as OfflineIdentity
from actors.connection.accounts.oauth import DeviceCode as DeviceCode
from actors.connection.accounts.records import AccountType as AccountType
from actors.connection.accounts.records import AccountView as AccountView
from actors.connection.accounts.services import AuthServices as AuthServices
from actors.connection.accounts.store import AccountStore as AccountStore
