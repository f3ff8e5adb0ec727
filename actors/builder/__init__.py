"""`bot.builder`: building from blueprints."""

from actors.builder.api import Builder
from actors.builder.blueprint import BadBlueprint, Blueprint
from actors.builder.report import BuildReport
from actors.builder.site import Bill

__all__ = ["BadBlueprint", "Bill", "Blueprint", "BuildReport", "Builder"]
