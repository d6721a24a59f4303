"""A polite HTTP client: the named hosts only, robots.txt, a steady pace, retries and limits."""

import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote_to_bytes, urljoin, urlsplit

import requests
import urllib3
from protego import Protego
from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential

from termatlas.errors import UserError
from termatlas.passwords import without_passwords

AGENT = "termatlas"
ATTEMPTS = 4
TIMEOUT_SECONDS = 30
MAX_DOWNLOAD_SECONDS = 600
# A site that asks for a longer pause is left for the next run.
MAX_PAUSE_SECONDS = 300
MAX_REDIRECTS = 5
MAX_PAGE_BYTES = 10 << 20
CHUNK_BYTES = 1 << 16
TEMPORARY_STATUSES = (408, 425, 429, *range(500, 600))


class SiteError(UserError):
    """The site is down or lists nothing. The corpus keeps what it had."""

    exit_code = 4


class FetchError(Exception):
    """One address gave nothing of use."""


class SkippedError(FetchError):
    """It is no paper, or not ours to fetch."""


class MissingError(FetchError):
    """The site has no such page for us."""


class TemporaryError(FetchError):
    """Another try may succeed."""


@dataclass(frozen=True)
class Answer:
    url: str
    status: int
    headers: Mapping[str, str]
    body: bytes
    redirect: str | None

    @property
    def is_sized(self) -> bool:
        """Otherwise a broken connection looks like the end of the body."""
        return "Content-Length" in self.headers or "Transfer-Encoding" in self.headers


class Session(requests.Session):
    def resolve_redirects(self, *args: Any, **kwargs: Any) -> Any:
        """`Client` checks each hop. Left alone, requests would read a redirect's whole body."""
        return iter(())


class Client:
    def __init__(self, hosts: Iterable[str], delay: float) -> None:
        self.hosts = set(hosts)
        self.delay = delay
        self.session = Session()
        self.session.headers["User-Agent"] = AGENT
        self.logins: dict[tuple[str, str], Any] = {}  # in bytes, as a password need not be Latin
        self.robots: dict[str, Protego] = {}
        self.last_request = -float("inf")
        self.pause = 0.0  # the longest that the site has asked for between two requests
        self.come_back_at = 0.0

    def log_in(self, site: str) -> None:
        """A password in `site` goes to its host alone, and never from HTTPS down to HTTP."""
        parts = urlsplit(site)
        if parts.username or parts.password:
            login = unquote_to_bytes(parts.username or ""), unquote_to_bytes(parts.password or "")
            host = host_of(normalised(site))
            self.logins = {(scheme, host): login for scheme in (parts.scheme, "https")}

    def get(
        self, url: str, headers: Mapping[str, str] | None = None, limit: int = MAX_PAGE_BYTES
    ) -> Answer:
        """The answer, with status 200 or 304, at the end of any redirects."""
        retrying = Retrying(
            retry=retry_if_exception_type(TemporaryError),
            stop=stop_after_attempt(ATTEMPTS),
            wait=wait_exponential(multiplier=2 * self.delay),
            reraise=True,
        )
        for _ in range(MAX_REDIRECTS + 1):
            url = normalised(url)
            self.check(url)
            answer = retrying(self.request, url, headers or {}, limit)
            if answer.redirect is None:
                return answer
            url = answer.redirect
        raise FetchError(f"over {MAX_REDIRECTS} redirects")

    def check(self, url: str) -> None:
        if host_of(url) not in self.hosts:
            raise SkippedError(f"{host_of(url)} is not among the hosts named; add it with --host")
        if not self.rules_for(url).can_fetch(url, AGENT):
            raise SkippedError("robots.txt forbids it")

    def rules_for(self, url: str) -> Protego:
        address = urljoin(url, "/robots.txt")
        if address not in self.robots:
            self.robots[address] = Protego.parse("")  # also while it is being fetched
            try:
                rules = Protego.parse(self.get(address).body.decode("utf-8-sig", "replace"))
            except MissingError:
                return self.robots[address]
            except FetchError as error:  # RFC 9309: rules out of reach forbid everything
                raise SiteError(f"Cannot reach {address}: {error}.") from None
            self.robots[address] = rules
            rate = rules.request_rate(AGENT)
            asked = rate.seconds / rate.requests if rate and rate.requests else 0
            self.pause = max(self.pause, asked, rules.crawl_delay(AGENT) or 0)
        return self.robots[address]

    def request(self, url: str, headers: Mapping[str, str], limit: int) -> Answer:
        self.wait_for_turn(url)
        login = self.logins.get((urlsplit(url).scheme, host_of(url)))
        try:
            with self.session.get(
                url,
                headers=headers,
                auth=login,
                stream=True,
                timeout=TIMEOUT_SECONDS,
                allow_redirects=False,
            ) as response:
                return self.answer(url, response, limit)
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            raise TemporaryError(first_cause(error)) from None
        except ValueError as error:
            raise FetchError(f"a malformed answer: {error}") from None
        finally:
            self.last_request = time.monotonic()

    def wait_for_turn(self, url: str) -> None:
        turn = max(self.last_request + self.pause, self.come_back_at)
        if (asked := turn - time.monotonic()) > MAX_PAUSE_SECONDS:
            raise SiteError(f"{host_of(url)} asks for a pause of {asked:.0f} s. Run again later.")
        time.sleep(max(0, asked, self.last_request + self.delay - time.monotonic()))

    def answer(self, url: str, response: requests.Response, limit: int) -> Answer:
        status = response.status_code
        if status in TEMPORARY_STATUSES:
            with suppress(urllib3.exceptions.InvalidHeader):
                seconds = urllib3.Retry().get_retry_after(response.raw) or 0
                self.come_back_at = time.monotonic() + seconds
            raise TemporaryError(f"HTTP {status}")
        if target := self.session.get_redirect_target(response):
            return Answer(url, status, response.headers, b"", urljoin(url, target))
        if status not in (200, 304):
            raise MissingError(f"HTTP {status}")
        return Answer(url, status, response.headers, body_of(response, limit), None)


def body_of(response: requests.Response, limit: int) -> bytes:
    too_large = FetchError(f"it is over the limit of {limit >> 20} MB")
    if (response.raw.length_remaining or 0) > limit:
        raise too_large
    body = bytearray()
    deadline = time.monotonic() + MAX_DOWNLOAD_SECONDS
    # read1 returns whatever has come, so a trickle cannot outlast the deadline.
    while chunk := response.raw.read1(CHUNK_BYTES, decode_content=True):
        body += chunk
        if len(body) > limit:
            raise too_large
        if time.monotonic() > deadline:
            raise FetchError(f"the download took over {MAX_DOWNLOAD_SECONDS} s")
    return bytes(body)


def normalised(url: str) -> str:
    """The address as it will be sent, so that the checks and the request read it alike."""
    try:
        if urlsplit(url).scheme in ("http", "https"):
            return without_passwords(
                str(requests.Request("GET", url.partition("#")[0]).prepare().url)
            )
    except ValueError:
        pass
    raise SkippedError("it is not an http:// or https:// address")


def host_of(url: str) -> str:
    """A site is one host with or without "www.", on HTTP or HTTPS. Another port is another host."""
    parts = urlsplit(url)
    name = (parts.hostname or "").removeprefix("www.")
    return name if parts.port in (None, 80, 443) else f"{name}:{parts.port}"


def first_cause(error: BaseException) -> str:
    while cause := error.__cause__ or error.__context__:
        error = cause
    return getattr(error, "strerror", None) or str(error) or type(error).__name__
