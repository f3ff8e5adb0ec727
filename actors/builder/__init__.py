"""`bot.builder`: building from blueprints."""

from actors.builder.api import Builder
from actors.builder.blueprint import BadBlueprint, Blueprint
from actors.builder.designs import Design, all_designs
from actors.builder.files import SUFFIXES
from actors.builder.report import BuildReport
from actors.builder.site import Bill
from actors.builder.text import SYNTAX, to_text

__all__ = [
    "SUFFIXES",
    "SYNTAX",
    "BadBlueprint",
    "Bill",
    "Blueprint",
    "BuildReport",
    "Builder",
    "Design",
    "all_designs",
    "to_text",
]
