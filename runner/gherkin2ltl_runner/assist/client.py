"""One small client for any OpenAI-compatible endpoint."""

import base64
import contextlib
import os
import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from jinja2 import Environment, PackageLoader, StrictUndefined
from pydantic import BaseModel

from gherkin2ltl.errors import UsageError
from gherkin2ltl_runner.files import write_atomically
from gherkin2ltl_runner.gui.screen import digest
from gherkin2ltl_runner.gui.secrets import Secrets
from gherkin2ltl_runner.settings import Settings

KEY_VARIABLE = "GHERKIN2LTL_MODEL_KEY"  # its own, so that a key for one service never goes to another
MAX_REPLY_TOKENS = 300
MAX_NONSENSE = 5  # replies in a row, before the model is left alone
Reply = TypeVar("Reply", bound=BaseModel)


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
        self._client = openai.OpenAI(
            base_url=settings.model_url, api_key=key or "none", timeout=settings.model_timeout, max_retries=0
        )
        self._failures = openai.OpenAIError
        self._name, self._secrets, self._warn = settings.model, secrets, warn
        self._replies = settings.root / settings.cache / "replies-1"
        self._calls_left, self._nonsense, self._has_warned = settings.model_calls, 0, False
        self._lock = threading.Lock()
        # Whatever goes into a prompt is masked, and what came from the app is quoted as JSON there.
        self._prompts = Environment(
            loader=PackageLoader(__package__ or "", "prompts"), undefined=StrictUndefined, trim_blocks=True
        )
        self._prompts.policies["json.dumps_kwargs"] = {"ensure_ascii": False}

    def ask(self, prompt: str, reply: type[Reply], pictures: Sequence[bytes] = (), **values: Any) -> Reply | None:
        """None whenever there is no valid reply, for whatever reason."""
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
        except self._failures as error:
            is_about_this_request = getattr(error, "status_code", None) in (400, 413, 422) or bool(pictures)
            self._give_up(f"{type(error).__name__}: {str(error)[:200]}", for_good=not is_about_this_request)
            return None
        except (ValueError, TypeError, AttributeError, LookupError):
            self._give_up("its reply was not what was asked for", for_good=False)
            return None
        self._nonsense = 0
        write_atomically(stored, answer.model_dump_json())
        return answer

    def _complete(self, text: str, reply: type[BaseModel], pictures: Sequence[bytes]) -> str:
        images = [
            {"type": "image_url", "image_url": {"url": f"data:image/jpeg;base64,{base64.b64encode(p).decode()}"}}
            for p in pictures
        ]
        message: Any = {"role": "user", "content": [*images, {"type": "text", "text": text}] if images else text}
        completion = self._client.chat.completions.create(
            model=self._name,
            messages=[message],
            temperature=0,
            max_tokens=MAX_REPLY_TOKENS,
            response_format={
                "type": "json_schema",
                "json_schema": {"name": reply.__name__, "schema": reply.model_json_schema()},
            },
        )
        return completion.choices[0].message.content or ""

    def _give_up(self, reason: str, for_good: bool = True) -> None:
        self._nonsense += 1
        if for_good or self._nonsense >= MAX_NONSENSE:
            self._calls_left = 0
        if not self._has_warned:
            self._has_warned = True
            self._warn(f"the run goes on without the language model's help where it fails: {reason}")
