"""The only code that talks to a model's server, through the OpenAI-compatible chat API."""

import asyncio
import base64
import os
import re
from dataclasses import replace
from typing import Any

import msgspec
import openai

from plotlift.assist.reply import Reply
from plotlift.assist.request import Request, answer_schema
from plotlift.errors import UsageError

KEY_VARIABLE = "OPENAI_API_KEY"
CONNECT_SECONDS = 10.0
LONGEST_REPLY = 2_000_000  # characters; several times what any model can write at once
LONGEST_MESSAGE = 200  # characters of a server's complaint
SHORTEST_KEY = 12  # characters; a shorter one is a local server's placeholder, and may be a word of the reply
ABOUT_SCHEMA = re.compile("response.?format|schema|structured|grammar", re.IGNORECASE)  # in a complaint
UNFINISHED = {
    "length": "the reply was cut off at the model's limit of tokens",
    "content_filter": "the server's content filter withheld the reply",
}


# The client does not check what a server sends back, so these do.
class _Part(msgspec.Struct):
    type: str = "text"
    text: str | None = None


class _Message(msgspec.Struct):
    content: str | list[_Part] | None = None
    refusal: str | None = None


class _Choice(msgspec.Struct):
    message: _Message | None = None
    finish_reason: str | None = None
    error: Any = None


class _Usage(msgspec.Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(msgspec.Struct):
    choices: list[_Choice] | None = None
    error: Any = None  # a gateway that has begun to answer reports a failure here, under HTTP 200
    usage: _Usage | None = None


def require_key() -> None:
    if not os.environ.get(KEY_VARIABLE, "").strip():
        raise UsageError(f"--assist needs {KEY_VARIABLE}; for a local server set it to any word, with OPENAI_BASE_URL")


class Server:
    """The client itself tries twice more after a lost connection, a rate limit or a server's error."""

    def __init__(self, seconds: float) -> None:
        self._key, self._seconds = os.environ[KEY_VARIABLE].strip(), seconds
        self._client = openai.AsyncOpenAI(api_key=self._key, timeout=openai.Timeout(None, connect=CONNECT_SECONDS))
        self._takes_schema = True

    async def close(self) -> None:
        await self._client.close()

    async def ask(self, request: Request, blank: Reply) -> Reply:
        """`blank`, filled with the answer or with why there is none."""
        try:
            async with asyncio.timeout(self._seconds):  # the client's own limit starts afresh with each byte
                return self._read(await self._send(request, blank.model), blank)
        except TimeoutError:
            problem = f"the server gave no answer within {self._seconds:g} s; see --timeout"
        except (openai.AuthenticationError, openai.PermissionDeniedError) as error:
            problem = f"the server refused the key (HTTP {error.status_code})"  # its words may quote part of the key
        except openai.APIStatusError as error:
            problem = f"the server answered HTTP {error.status_code}: {self._said(error.body)}".rstrip(": ")
        except openai.APIError:
            problem = "the server could not be reached"
        except (ValueError, RecursionError):
            problem = "the server's answer is no chat completion"
        return replace(blank, answered=False, problem=problem)

    async def _send(self, request: Request, model: str) -> bytes:
        """No temperature and no limit of tokens: servers differ in which of those fields they refuse."""
        image = {"url": "data:image/png;base64," + base64.b64encode(request.png).decode(), "detail": "high"}
        content = [{"type": "image_url", "image_url": image}, {"type": "text", "text": request.prompt}]
        call: dict[str, Any] = {"model": model, "messages": [{"role": "user", "content": content}]}
        create = self._client.chat.completions.with_raw_response.create
        is_unsupported = False
        if self._takes_schema:
            schema = {"name": "figure", "strict": True, "schema": answer_schema()}
            form: Any = {"type": "json_schema", "json_schema": schema}
            try:
                return (await create(**call, response_format=form)).content
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                is_unsupported = bool(ABOUT_SCHEMA.search(str(error)))
        body = (await create(**call)).content  # not every server has structured output; the prompt holds the schema too
        self._takes_schema &= not is_unsupported
        return body

    def _read(self, body: bytes, blank: Reply) -> Reply:
        completion = msgspec.json.decode(body, type=_Completion)
        choice = completion.choices[0] if completion.choices else _Choice()
        if (error := completion.error or choice.error) or choice.finish_reason in ("error", "abort"):
            return replace(blank, answered=False, problem=f"the server failed: {self._said(error)}".rstrip(": "))
        if choice.message is None:
            raise ValueError("no message")
        usage, text = completion.usage or _Usage(), choice.message.content or ""
        if isinstance(text, list):
            text = "".join(part.text or "" for part in text if part.type in ("text", "output_text"))
        problem = UNFINISHED.get(choice.finish_reason or "", "")
        if choice.message.refusal:
            problem = f"the model refused: {self._quoted(choice.message.refusal)}"
        elif len(text) > LONGEST_REPLY:
            problem, text = f"the reply is longer than {LONGEST_REPLY} characters", ""
        tokens_in, tokens_out = usage.prompt_tokens or 0, usage.completion_tokens or 0
        return replace(blank, problem=problem, text=self._keyless(text), tokens_in=tokens_in, tokens_out=tokens_out)

    def _said(self, error: object) -> str:
        return self._quoted(str((error.get("message", error) if isinstance(error, dict) else error) or ""))

    def _keyless(self, text: str) -> str:
        return text.replace(self._key, "[key]") if len(self._key) >= SHORTEST_KEY else text

    def _quoted(self, text: str) -> str:
        """One short line that is safe in a terminal."""
        return "".join(filter(str.isprintable, " ".join(self._keyless(text).split())))[:LONGEST_MESSAGE]
