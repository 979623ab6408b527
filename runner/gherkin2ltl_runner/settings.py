"""Loads the settings from pyproject.toml, overridden by the command line or by behave's -D."""

import json
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from rapidfuzz import process

from gherkin2ltl.errors import UsageError
from gherkin2ltl.language.compiler import DEFAULT_TIMEOUT


def _as_list(value: object) -> object:
    return [part.strip() for part in value.split(",") if part.strip()] if isinstance(value, str) else value


def _as_pairs(value: object) -> object:
    pairs = [value] if isinstance(value, str) else value
    if not isinstance(pairs, list):
        return value
    if not all(isinstance(pair, str) and "=" in pair for pair in pairs):
        raise ValueError("write it as name=value")
    return dict(pair.split("=", 1) for pair in pairs)


def _as_headers(value: object) -> object:
    """Accept "Name: value", as curl does, beside name=value."""
    lines = [value] if isinstance(value, str) else value
    if isinstance(lines, list):
        return _as_pairs([re.sub(r"^([\w-]+): *", r"\1=", str(line)) for line in lines])
    return value


def _as_origins(origins: list[str]) -> list[str]:
    if not all(re.fullmatch(r"https?://([\w.{}-]+|\[[\da-fA-F:]+\])(:[\d{}a-z]+)?/?", each) for each in origins):
        raise ValueError('write each as a scheme, a host and any port, as in "https://api.example.com"')
    return origins


def _as_a_port(text: str | None) -> str | None:
    if text is not None and not (
        re.fullmatch(r"[1-9]\d{0,4}", first := text.replace("{worker}", "0")) and int(first) < 2**16
    ):
        raise ValueError('write a port, such as 1025 or "102{worker}"')
    return text


Words = Annotated[list[str], BeforeValidator(_as_list)]  # one text is split at its commas
Texts = Annotated[
    list[str], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
]  # one stays whole


class _Stored(BaseModel, extra="allow"):
    name: str
    value: str


class _Origin(BaseModel, extra="allow"):
    origin: str
    localStorage: list[_Stored] = []


class _StorageState(BaseModel, extra="forbid"):
    cookies: list[_Stored] = []
    origins: list[_Origin] = []


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, populate_by_name=True, coerce_numbers_to_str=True)

    root: Path = Field(default_factory=Path.cwd, description="the project's folder")
    app: str | None = None
    server: str | None = None
    capability: Annotated[dict[str, Any], BeforeValidator(_as_pairs)] = {}
    device: Words = []
    clear_data: bool = False
    browser: str | None = None
    browser_arg: Texts = []
    headed: bool = False
    engine: Literal["chromium", "firefox", "webkit"] = "chromium"
    storage_state: Path | None = None
    basic_auth: str | None = Field(None, repr=False)
    header: Annotated[dict[str, str], BeforeValidator(_as_headers)] = Field({}, repr=False)
    ignore_https_errors: bool = False
    emulate: str | None = None
    window: str | None = Field(None, pattern=r"^[1-9]\d{1,3}x[1-9]\d{1,3}$")
    locale: str | None = None
    time_zone: str | None = None
    reset: str | None = None
    always_reset: bool = False
    real_time: bool = False
    start: str | None = None
    start_url: str | None = None
    start_timeout: float = Field(60.0, gt=0, le=3600)
    request_origins: Annotated[list[str], BeforeValidator(_as_list), AfterValidator(_as_origins)] = []
    mail_port: Annotated[str | None, AfterValidator(_as_a_port)] = None

    seed: int = 0
    strategy: Literal["planner", "farlead", "random"] = "planner"
    max_actions: int = Field(2000, ge=0)
    max_seconds: float | None = Field(None, gt=0)
    read_only: bool | None = None
    episode_length: int = Field(30, ge=1)
    ways: int = Field(12, ge=1)
    timeout: float = Field(DEFAULT_TIMEOUT, ge=0, le=3600)
    allow: Words = []
    avoid: Words = []
    values: Annotated[dict[str, str], BeforeValidator(_as_pairs)] = {}

    tags: str | None = None
    template: Literal["default", "paper"] = "default"
    frozen: bool = False
    update_witnesses: bool = False
    strict: bool = False
    dismiss: Words = []
    ignore: Texts = []
    verbose: bool = False
    jobs: int = Field(1, ge=1, le=64)
    shard: str | None = Field(None, pattern=r"^[1-9]\d*/[1-9]\d*$")

    witnesses: Path = Path("witnesses")
    cache: Path = Path(".gherkin2ltl")
    json_file: Path | None = Field(None, alias="json")
    junit: Path | None = None
    report: Path | None = None
    messages: Path | None = None
    traces: Path | None = None
    playwright_traces: Path | None = None

    model_url: str | None = None
    model: str | None = None
    model_calls: int = Field(200, ge=0)
    model_timeout: float = Field(30.0, gt=0)

    @property
    def is_read_only(self) -> bool:
        """Say whether the runner's own actions must send no writes: as `read-only` says, or else if nothing resets."""
        return not self.reset if self.read_only is None else self.read_only

    @property
    def mailbox_port(self) -> int | None:
        return int(self.mail_port.replace("{worker}", "0")) if self.mail_port else None

    def read_storage_state(self) -> dict[str, Any] | None:
        if self.storage_state is None:
            return None
        path = self.storage_state if self.storage_state.exists() else self.root / self.storage_state
        try:
            return _StorageState.model_validate_json(path.read_text("utf-8-sig")).model_dump()
        except OSError as error:
            raise UsageError(f"{self.storage_state}: cannot be read: {error.strerror}") from None
        except ValueError:  # its message would quote the secrets
            raise UsageError(f"{self.storage_state}: this is not a storage state, as Playwright saves one") from None

    @property
    def capabilities(self) -> dict[str, Any]:
        """Return the capabilities with their JSON types: `noReset=true` on a command line means a boolean."""
        is_json = re.compile(r"true|false|[1-9]\d{0,8}|0|\{.*\}|\[.*\]", re.DOTALL).fullmatch
        is_text = re.compile(r"(?i).*(udid|version|name|key|password|token)$").fullmatch
        try:
            return {
                name: json.loads(value) if isinstance(value, str) and is_json(value) and not is_text(name) else value
                for name, value in self.capability.items()
            }
        except ValueError as error:
            raise UsageError(f"a capability is not valid JSON: {error}") from None


KEYS = [field.alias or name for name, field in Settings.model_fields.items() if name != "root"]


def load_settings(given: Mapping[str, object]) -> Settings:
    project = next(
        (folder for folder in (Path.cwd(), *Path.cwd().parents) if (folder / "pyproject.toml").is_file()), None
    )
    stored = _read_table(project / "pyproject.toml") if project else {}
    root = project if project and stored else Path.cwd()
    chosen = {key.replace("-", "_"): value for key, value in given.items() if value not in (None, [], ())}
    for key in sorted((stored | chosen).keys() - set(KEYS)):
        nearest = process.extractOne(key, KEYS)
        raise UsageError(
            f"{'' if key in chosen else 'pyproject.toml: '}there is no setting {key!r}; the nearest is {nearest and nearest[0]!r}"
        )
    try:
        return Settings.model_validate({**stored, **chosen, "root": root})
    except ValidationError as errors:
        key, reason = str(errors.errors()[0]["loc"][0]), errors.errors()[0]["msg"]
        raise UsageError(f"{'' if key in chosen else 'pyproject.toml: '}{key.replace('_', '-')}: {reason}") from None


def _read_table(path: Path) -> dict[str, Any]:
    try:
        table = tomllib.loads(path.read_text("utf-8-sig")).get("tool", {}).get("gherkin2ltl", {})
        return {key.replace("-", "_"): value for key, value in table.items()}
    except (OSError, ValueError, AttributeError) as error:
        raise UsageError(f"{path}: {error}") from None
