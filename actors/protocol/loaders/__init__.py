"""The payloads of Fabric, Forge and NeoForge. Whatever reads one raises only `DecodeError`."""
