"""instance.json: what an instance runs, and where it listens."""

import ipaddress
import re
from pathlib import Path

import attrs

from actors import BodyError
from actors.runtime.files import BrokenFile, is_device, read_json_object, write_json
from gateway.common.quoting import quoted

FORMAT = 1
SIMULATOR = "simulator"
LOADERS = (SIMULATOR, "vanilla", "paper", "fabric")
PRESETS = ("default", "test")
LOOPBACK = "127.0.0.1"

_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,31}")
_VERSION = re.compile(r"[0-9][0-9a-z.+-]{0,39}(?<!\.)")


class InstanceError(BodyError):
    """`reason` says which kind."""

    reason = "bad-argument"
    hint = "correct it and try again"


def checked_name(given: str) -> str:
    """In lower case, because some file systems tell no difference."""
    if not (given.isascii() and is_name(given.lower())):
        raise InstanceError(
            f"{quoted(given, 40)} cannot name an instance",
            hint="use up to 32 letters, digits, - and _, and no device's name such as con",
        )
    return given.lower()


def is_name(text: str) -> bool:
    return bool(_NAME.fullmatch(text)) and not is_device(text)


def checked_version(given: object) -> str:
    if not (isinstance(given, str) and _VERSION.fullmatch(given)):
        raise InstanceError(f"{quoted(str(given), 40)} is not a version such as 1.21.11")
    return given


def check_choice(key: str, given: object, choices: tuple[str, ...]) -> None:
    if given not in choices:
        raise InstanceError(f"{key} must be {', '.join(choices)}, not {quoted(str(given), 40)}")


@attrs.frozen(kw_only=True)
class Manifest:
    """Raises `InstanceError` for a value that cannot be used."""

    loader: str
    version: str
    port: int
    host: str = LOOPBACK
    preset: str = "default"
    seed: int | None = None
    java: str | None = None
    jvm_args: list[str] = attrs.Factory(list)

    def __attrs_post_init__(self) -> None:
        check_choice("loader", self.loader, LOADERS)
        check_choice("preset", self.preset, PRESETS)
        checked_version(self.version)
        if type(self.port) is not int or not 1 <= self.port <= 65535:
            raise InstanceError("port must be a whole number from 1 to 65535")
        if self.seed is not None and not (type(self.seed) is int and abs(self.seed) < 2**63):
            raise InstanceError("seed must be a whole number that fits 64 bits")
        if not isinstance(self.jvm_args, list) or not all(map(_is_word, self.jvm_args)):
            raise InstanceError("jvm_args must be a list of strings")
        if self.java is not None and not _is_word(self.java):
            raise InstanceError("java must be the path of a program")
        try:
            ipaddress.ip_address(self.host if isinstance(self.host, str) else "")
        except ValueError:
            raise InstanceError(f"host must be an IP address, such as {LOOPBACK}") from None
        if self.loader == SIMULATOR and (self.host != LOOPBACK or self.java or self.jvm_args):
            raise InstanceError(f"the simulator uses no Java, and listens only on {LOOPBACK}")

    @property
    def on_loopback(self) -> bool:
        return ipaddress.ip_address(self.host).is_loopback

    def save(self, path: Path) -> None:
        write_json(path, {"format": FORMAT} | attrs.asdict(self))


def read_manifest(path: Path) -> Manifest:
    """Unknown keys are passed over; we never rewrite the file. Raises `BrokenFile`."""
    document = read_json_object(path)
    if not document:
        raise BrokenFile(path, "is missing or empty")
    if document.get("format") != FORMAT:
        raise BrokenFile(path, f'"format" is not {FORMAT}; a newer mcbody may have written it')
    fields = attrs.fields_dict(Manifest)
    for key, field in fields.items():
        if field.default is attrs.NOTHING and key not in document:
            raise BrokenFile(path, f'"{key}" is missing')
    try:
        return Manifest(**{key: document[key] for key in fields if key in document})
    except InstanceError as error:
        raise BrokenFile(path, error.why) from None


def _is_word(value: object) -> bool:
    return isinstance(value, str) and bool(value) and value.isprintable()
