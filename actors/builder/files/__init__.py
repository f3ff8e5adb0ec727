"""Blueprint files: text, Sponge's, Litematica's and MCEdit's, structures, and MineCollab's JSON."""

from actors.builder.files.reading import read_file
from actors.builder.files.writing import SUFFIXES, write_file

__all__ = ["SUFFIXES", "read_file", "write_file"]
