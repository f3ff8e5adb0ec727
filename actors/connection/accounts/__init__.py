"""Offline, Yggdrasil and Microsoft accounts, and the files that hold them."""

from actors.connection.accounts.identity import ChatKeys, Identity, OfflineIdentity, offline_uuid

__all__ = ["ChatKeys", "Identity", "OfflineIdentity", "offline_uuid"]
