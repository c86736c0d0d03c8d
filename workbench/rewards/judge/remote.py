"""A judge at an OpenAI-compatible address."""

import asyncio
import os
import re
import time
from collections.abc import Sequence
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

import httpx2
import orjson

from workbench.experiment.language.rewards import DEFAULT_KEY_VARIABLE, RewardPart
from workbench.rewards.calling import run_async
from workbench.rewards.judge.question import as_score, question
from workbench.rewards.judge.verdict import read_grade
from workbench.rewards.outcomes import Outcome, PartlyScored
from workbench.rewards.scores import Attempt, Score
from workbench.system import code_guard
from workbench.system.errors import InputError, Outage
from workbench.system.secrets import HIDDEN, hide_tokens, remember_secret
from workbench.system.translation import marked, tr

FIRST_WAIT, _LONGEST_WAIT = 0.5, 120.0
"""In seconds. The wait doubles with each retry."""
_LARGEST_REPLY = 4 * 2**20
_QUOTED = 400
_THIS_MACHINE = re.compile(r"localhost|127(\.\d+){3}|::1")
_REMINDER = 'Reply only with "Score: N", where N is your own grade from {} to {}.'


class _Retry(Exception):
    """A failure that may pass. `wait` is how many seconds the server asked for."""

    def __init__(self, cause: str, wait: float = 0.0, is_unreachable: bool = False) -> None:
        self.cause, self.wait, self.is_unreachable = cause, wait, is_unreachable


class RemoteJudge:
    """A call that fails gives no score: `PartlyScored` if it concerns one response, and `Outage` if all."""

    def __init__(self, part: RewardPart, setting: str) -> None:
        code_guard.require_consent(part.judge_access)
        self._part, self._setting = part, setting
        self._key = _read_key(part, f"{setting}.key_variable")
        url = httpx2.URL(part.url)
        path = url.path.rstrip("/").removesuffix("/chat/completions") if url.path.strip("/") else "/v1"
        self._url = url.copy_with(path=f"{path}/chat/completions")
        self._client = httpx2.AsyncClient(
            headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
            follow_redirects=False,  # The key and the prompts go only where the user said.
            timeout=None,  # `_post` limits the whole exchange, however slowly the bytes come.
            trust_env=not _THIS_MACHINE.fullmatch(url.host),  # A proxy has no business with this machine.
            limits=httpx2.Limits(max_connections=part.parallel_requests),
        )

    def __call__(self, attempts: Sequence[Attempt]) -> list[Score]:
        outcomes = run_async(self._judge_all(attempts))
        scores = [outcome for outcome in outcomes if isinstance(outcome, Score)]
        if len(scores) < len(outcomes):
            raise PartlyScored(outcomes, f"{self._setting}.url")
        return scores

    async def _judge_all(self, attempts: Sequence[Attempt]) -> list[Outcome]:
        slots = asyncio.Semaphore(self._part.parallel_requests)

        async def judge(attempt: Attempt) -> Outcome:
            async with slots:
                return await self._judge(attempt)

        tasks = [asyncio.create_task(judge(attempt)) for attempt in attempts]
        try:
            return await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()

    async def _judge(self, attempt: Attempt) -> Outcome:
        part = self._part
        messages = [{"role": "user", "content": _sendable(question(attempt, part, with_reasons=True))}]
        tries = 0
        while True:
            tries += 1
            try:
                reply = await self._ask(messages)
                if (grade := read_grade(reply, attempt.response, part.scale)) is not None:
                    return as_score(grade, part, self._quoted(reply))
                reminder = _REMINDER.format(*part.scale)
                messages[1:] = [
                    {"role": "assistant", "content": reply},
                    {"role": "user", "content": reminder},
                ]
                raise _Retry(
                    tr(
                        "its reply holds no grade of its own from {lowest} to {highest}: {reply}",
                        lowest=part.scale[0],
                        highest=part.scale[1],
                        reply=repr(self._quoted(reply)),
                    )
                )
            except _Retry as failure:
                if tries > part.retries or failure.wait > _LONGEST_WAIT:
                    if failure.is_unreachable:
                        raise self._outage(failure.cause, tr("Check the address and the server.")) from None
                    return tr(
                        "The judge gave no score (tries: {tries}): {cause}", tries=tries, cause=failure.cause
                    )
                await asyncio.sleep(max(failure.wait, min(FIRST_WAIT * 2 ** (tries - 1), _LONGEST_WAIT)))

    async def _ask(self, messages: Sequence[dict[str, str]]) -> str:
        part = self._part
        request = {"messages": messages, "temperature": part.judge_temperature}
        answer, body = await self._post(request | ({"model": part.served_model} if part.served_model else {}))
        status = answer.status_code
        if answer.is_success:
            return _reply_in(body)
        said = tr("it answered {status}: {text}", status=status, text=repr(self._quoted(_decoded(body))))
        if 300 <= status < 400:
            cause = tr(
                "it redirects to {place}", place=repr(self._quoted(answer.headers.get("location", "")))
            )
            raise self._outage(
                cause, tr("No redirect is followed. If you trust that address, give it as url.")
            )
        if status in (401, 403):
            cure = tr("Put its key in the environment variable {name}.", name=part.key_variable)
            raise self._outage(said, cure)
        if status in (402, 404, 405):
            raise self._outage(said, tr("Check url, which usually ends in /v1, and served_model."))
        is_passing = status in (408, 409, 429) or status >= 500
        raise _Retry(said, _asked_wait(answer.headers.get("retry-after", "")) if is_passing else float("inf"))

    async def _post(self, request: dict[str, Any]) -> tuple[httpx2.Response, bytes]:
        body, seconds = b"", self._part.request_time_limit
        try:
            async with (
                asyncio.timeout(seconds),
                self._client.stream("POST", self._url, json=request) as answer,
            ):
                async for chunk in answer.aiter_bytes():
                    if len(body := body + chunk) > _LARGEST_REPLY:
                        raise _Retry(tr("its reply is larger than {size} MB", size=_LARGEST_REPLY // 2**20))
        except TimeoutError:
            raise _Retry(
                tr("it did not answer within request_time_limit, {seconds:g} s", seconds=seconds)
            ) from None
        except httpx2.HTTPError as error:
            cause = tr(
                "the connection failed: {error}", error=self._quoted(str(error) or type(error).__name__)
            )
            raise _Retry(cause, is_unreachable=isinstance(error, httpx2.ConnectError)) from None
        return answer, body

    def _outage(self, cause: str, cure: str) -> Outage:
        return Outage(
            marked("The judge at {url} cannot be used: {cause}. {cure}"),
            f"{self._setting}.url",
            url=self._part.url,
            cause=cause,
            cure=cure,
        )

    def _quoted(self, text: str) -> str:
        """A server may repeat the key. It is hidden before the text is cut, so that no half of it is left."""
        text = " ".join(hide_tokens(text.replace(self._key, HIDDEN) if self._key else text).split())
        return text if len(text) <= _QUOTED else f"{text[: _QUOTED // 2]} … {text[-_QUOTED // 2 :]}"


def _read_key(part: RewardPart, setting: str) -> str:
    """A server on the user's own machine often needs none, so only a variable that they named must be set."""
    name = part.key_variable
    if not (key := os.environ.get(name, "").strip()) and name != DEFAULT_KEY_VARIABLE:
        raise InputError(
            "The environment variable {name} is not set. Set it, then start RL Workbench again.",
            setting,
            name=name,
        )
    remember_secret(key)
    if not re.fullmatch(r"[!-~]*", key):
        raise InputError(
            "{name} holds a space or a character that no key has. Set it again.", setting, name=name
        )
    return key


def _reply_in(body: bytes) -> str:
    try:
        choice = orjson.loads(body)["choices"][0]
        reply, is_cut = choice["message"]["content"] or "", choice.get("finish_reason") == "length"
        if not isinstance(reply, str):
            reply = "".join(piece.get("text", "") for piece in reply)
    except (ValueError, LookupError, TypeError, AttributeError):
        raise _Retry(tr("its reply is not a chat completion in OpenAI's form")) from None
    if is_cut:  # "Score: 1" may be the beginning of 10.
        raise _Retry(tr("its reply was cut off at the server's limit of tokens"))
    return reply


def _asked_wait(retry_after: str) -> float:
    """The header holds seconds or a date."""
    with suppress(ValueError):
        return max(0.0, float(retry_after))
    with suppress(ValueError):
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    return 0.0


def _decoded(body: bytes) -> str:
    return body.decode(errors="replace")


def _sendable(text: str) -> str:
    """A dataset can hold half of a surrogate pair, which UTF-8 cannot."""
    return _decoded(text.encode(errors="replace"))
