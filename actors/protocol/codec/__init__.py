"""Packets as dicts, read and written from minecraft-data's protodef descriptions."""
