"""Calls any OpenAI-compatible endpoint, within a budget, and caches its replies."""

import base64
import contextlib
import os
import re
import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeVar
from urllib.parse import urlsplit

from jinja2 import Environment, PackageLoader, StrictUndefined
from pydantic import BaseModel

from gherkin2ltl.errors import UsageError
from gherkin2ltl_runner.files import write_atomically
from gherkin2ltl_runner.gui.model.screen import digest
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings

KEY_VARIABLE = "GHERKIN2LTL_MODEL_KEY"  # its own, so that a key for one service never goes to another
MAX_REPLY_TOKENS = 300
MAX_THINKING_TOKENS = 4000  # for a model that spends the first limit before it begins its reply
RETRIES = 3  # of one call, by the SDK, which waits longer each time or for as long as the endpoint asks
MAX_FAILURES = 8  # calls in a row, before the model is left alone. With their retries, half a minute for it to load
_WONT_PASS = (None, 401, 402, 403, 404, 405)  # statuses, or no answer at all, that the next call would get too
Reply = TypeVar("Reply", bound=BaseModel)


class _OutOfTokens(Exception):
    pass


def _account_headers(url: str) -> list[str]:
    """List the headers to withhold: the SDK fills them from the environment, and they are meant for OpenAI alone."""
    if f".{urlsplit(url).hostname}".endswith(".api.openai.com"):
        return []
    custom = re.findall(r"(?m)^\s*([^:\n]+?)\s*:", os.environ.get("OPENAI_CUSTOM_HEADERS", ""))
    return ["OpenAI-Organization", "OpenAI-Project", *(name for name in custom if name.lower() != "authorization")]


def _json_in(content: str) -> str:
    """Cut the JSON out of a reply. A model may think aloud first, or use a code fence."""
    said = re.sub(r"(?s)^.*</think>|<think>.*", "", content)
    return said[said.find("{") : said.rfind("}") + 1] if "{" in said else ""


class Model:
    def __init__(self, settings: Settings, secrets: Secrets, warn: Callable[[str], None]) -> None:
        if not (settings.model_url and settings.model):
            raise UsageError("give both --model-url and --model to turn the language model on")
        try:
            import openai
        except ImportError:
            raise UsageError("the language model needs the extra: install gherkin2ltl[model]") from None
        key = os.environ.get(KEY_VARIABLE, "")
        secrets.add(key)
        headers: dict[str, Any] = dict.fromkeys(_account_headers(settings.model_url), openai.Omit())
        self._client = openai.OpenAI(
            base_url=settings.model_url,
            api_key=key or "none",
            timeout=settings.model_timeout,
            max_retries=RETRIES,
            default_headers=headers | {"Authorization": f"Bearer {key or 'none'}"},
        )
        # What most endpoints take. `_adapt` changes them for one that objects.
        self._options: dict[str, Any] = {"temperature": 0, "max_tokens": MAX_REPLY_TOKENS}
        self._is_strict = True
        self._sdk_error = openai.OpenAIError
        self._name, self._secrets, self._warn = settings.model, secrets, warn
        self._replies = settings.root / settings.cache / "replies-1"
        self._calls_left, self._failures, self._has_warned = settings.model_calls, 0, False
        self._lock = threading.Lock()
        # Whatever goes into a prompt is masked, and what came from the app is quoted as JSON there.
        self._prompts = Environment(
            loader=PackageLoader(__package__ or "", "prompts"), undefined=StrictUndefined, trim_blocks=True
        )
        self._prompts.policies["json.dumps_kwargs"] = {"ensure_ascii": False}

    def ask(self, prompt: str, reply: type[Reply], pictures: Sequence[bytes] = (), **values: Any) -> Reply | None:
        """Render a prompt and return the reply, or None if there is no valid one, for whatever reason."""
        text = self._prompts.get_template(f"{prompt}.txt").render(self._secrets.mask_all(values))
        stored = self._replies / f"{digest(self._name, text, pictures)}.json"
        with contextlib.suppress(OSError, ValueError):
            return reply.model_validate_json(stored.read_bytes())
        with self._lock:
            if self._calls_left <= 0:
                self._give_up("its budget of calls is used up (see --model-calls)")
                return None
            self._calls_left -= 1
        try:
            answer = reply.model_validate_json(self._secrets.mask(self._complete(text, reply, pictures)))
        except self._sdk_error as error:
            for_good = getattr(error, "status_code", None) in _WONT_PASS and not pictures
            self._give_up(f"{type(error).__name__}: {str(error)[:200]}", for_good)
            return None
        except _OutOfTokens:
            self._give_up(f"it thought for {MAX_THINKING_TOKENS} tokens and gave no reply", for_good=False)
            return None
        except (ValueError, TypeError, AttributeError, LookupError):
            self._give_up("its reply was not what was asked for", for_good=False)
            return None
        self._failures = 0
        with contextlib.suppress(UsageError):  # a cache that cannot be written costs only calls
            write_atomically(stored, answer.model_dump_json())
        return answer

    def _complete(self, text: str, reply: type[BaseModel], pictures: Sequence[bytes]) -> str:
        images = [
            {"type": "image_url", "image_url": {"url": f"data:image/jpeg;base64,{base64.b64encode(p).decode()}"}}
            for p in pictures
        ]
        message: Any = {"role": "user", "content": [*images, {"type": "text", "text": text}] if images else text}
        while True:
            options, is_strict = self._options, self._is_strict
            schema: Any = {"name": reply.__name__, "schema": reply.model_json_schema(), "strict": is_strict}
            try:
                choice = self._client.chat.completions.create(
                    model=self._name,
                    messages=[message],
                    response_format={"type": "json_schema", "json_schema": schema},
                    **options,
                ).choices[0]
            except self._sdk_error as error:
                if getattr(error, "status_code", None) not in (400, 422) or not self._adapt(
                    options, is_strict, str(error)
                ):
                    raise
                continue
            content = choice.message.content or ""
            if choice.finish_reason != "length" or _json_in(content) or content.lstrip().startswith("{"):
                return _json_in(content)
            if MAX_REPLY_TOKENS not in options.values():
                raise _OutOfTokens
            self._options = {
                name: MAX_THINKING_TOKENS if name.endswith("tokens") else value for name, value in options.items()
            }

    def _adapt(self, options: dict[str, Any], is_strict: bool, complaint: str) -> bool:
        """Give up what the endpoint names in its complaint, for the rest of the run. Return whether it names any."""
        if "max_tokens" in options and "max_completion_tokens" in complaint:  # a reasoning model, whose thinking counts
            others = {name: value for name, value in options.items() if name != "max_tokens"}
            self._options = others | {"max_completion_tokens": MAX_THINKING_TOKENS}
        elif refused := [name for name in options if name in complaint]:
            self._options = {name: value for name, value in options.items() if name not in refused}
        elif is_strict and re.search(r"(?i)strict|invalid schema", complaint):
            self._is_strict = False
        else:
            return False
        return True

    def _give_up(self, reason: str, for_good: bool = True) -> None:
        self._failures += 1
        if for_good or self._failures >= MAX_FAILURES:
            self._calls_left = 0
        if not self._has_warned:
            self._has_warned = True
            self._warn(f"the run goes on without the language model's help where it fails: {reason}")
