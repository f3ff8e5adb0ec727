import json
import tomllib

import jsonschema

from gateway import reference
from gateway.common import about
from tests.support.needs import ROOT

MOST_CHARACTERS = 24_500
PLAIN_KEYWORDS = {"type", "description", "enum", "default", "items"}


async def listed(opened):
    async with opened(join=False) as table:
        return (await table.client.list_tools()).tools


async def test_schemas_use_only_what_every_client_understands(opened, autojump_clock):
    for tool in await listed(opened):
        schema = tool.input_schema
        jsonschema.Draft202012Validator.check_schema(schema)
        assert schema["type"] == "object" and set(schema) <= {"type", "properties", "required"}
        assert set(schema.get("required", ())) <= set(schema["properties"])
        for field in schema["properties"].values():
            assert set(field) <= PLAIN_KEYWORDS
            if field is schema["properties"].get("value") and tool.name == "mc_admin_config":
                continue  # Any JSON value.
            assert field["type"] in ("string", "number", "boolean", "object", "array")
            assert ("items" in field) == (field["type"] == "array")
            if "default" in field:
                jsonschema.validate(field["default"], field)


async def test_the_listing_is_small(opened, autojump_clock):
    tools = [tool.model_dump(by_alias=True, exclude_none=True) for tool in await listed(opened)]
    assert len(json.dumps(tools, separators=(",", ":"))) <= MOST_CHARACTERS


def test_the_reference_page_is_current():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.page(), (
        "run python -m gateway.reference"
    )


def test_the_version_is_the_packages():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert (project["name"], project["version"]) == (about.NAME, about.VERSION)
