"""Ready-made blueprints. Each is a text beside this file, whose first line says what it is."""

import functools
import re
from collections.abc import Mapping
from importlib import resources

import attrs

from actors.builder.blueprint import BadBlueprint, Blueprint
from actors.builder.text import parse_text
from actors.builder.text.values import Parameter
from actors.game import Blocks
from actors.game.names import canonical
from actors.runtime.text import quoted


@attrs.frozen
class Design:
    """A ready-made blueprint. As a string, it is what it is and the parameters that it takes."""

    name: str
    text: str

    @property
    def parameters(self) -> list[Parameter]:
        return list(map(Parameter.parse, re.findall(r"^param (.+?) *(?://.*)?$", self.text, re.M)))

    def __str__(self) -> str:
        about = self.text.partition("\n")[0].removeprefix("// ")
        return f"{self.name}: {about} {', '.join(map(str, self.parameters))}"


@functools.cache
def all_designs() -> Mapping[str, Design]:
    """By name. It blocks."""
    files = sorted(resources.files(__name__).iterdir(), key=lambda file: file.name)
    texts = {file.name[:-4]: file for file in files if file.name.endswith(".txt")}
    return {name: Design(name, file.read_text("utf-8")) for name, file in texts.items()}


def design_named(name: str) -> Design:
    """Raises `BadBlueprint`."""
    if (design := all_designs().get(canonical(name))) is None:
        why = f"there is no design {quoted(name, 40)}"
        raise BadBlueprint(why, hint=f"the designs are {', '.join(all_designs())}")
    return design


def read_design(blocks: Blocks, order: str, substitute: str | None = None) -> Blueprint:
    """`order` reads "cottage width=11 wood=birch". Raises `BadBlueprint`."""
    plain = re.sub(r"\s?=\s?", "=", " ".join(order.lower().split()))
    name, *settings = re.split(r"[ ,;:]+(?=\w+=)", plain)
    design = design_named(name)
    values = dict(setting.split("=", 1) for setting in settings)
    hint = f"it takes {', '.join(map(str, design.parameters))}"
    if unknown := values.keys() - {parameter.name for parameter in design.parameters}:
        raise BadBlueprint(f"{design.name} has no parameter {quoted(min(unknown), 40)}", hint=hint)
    try:
        return parse_text(blocks, design.text, values=values, substitute=substitute)
    except BadBlueprint as error:
        raise BadBlueprint(f"{design.name}: {error.why}", hint=hint) from None
