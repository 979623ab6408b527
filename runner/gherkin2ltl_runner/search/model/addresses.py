"""Reads what a link's address says before the link is tapped."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import parse_qsl

_SCRIPT = re.compile(r"(^/|\.(php|aspx?|cgi|jsp))\?")  # one that serves every page, and goes by the query
_PAGED = re.compile(r"[?&/_@-](page|offset|start)[=/](?![01]\b)\d")
_VIEW = re.compile(
    r"sort|order|^dir|^page$|offset|start|limit|size|^[oqp]$|query|search|filter|facet|return|next|redirect"
)
_WAY_BACK = re.compile(r"(?<=[?&])(return|redirect|next|back)[\w-]*=(/|%2F)[^&#]*&?", re.IGNORECASE)
_FILE = re.compile(r"[./=](rss|atom|feeds?|xml|json|csv|tsv|tab|txt|raw|ics|pdf|zip|gz|png|jpe?g|svg)($|[?&/])")


def address_of(url: str) -> str:
    """Drop a URL's origin, since the app may be on another port next time."""
    return re.sub(r"^\w+://[^/]*", "", url)


def without_anchor(url: str) -> str:
    """Drop a plain "#top", which is a place on a page. Keep a router's "#/basket", which is a page."""
    return re.sub(r"#(?![/!]).*", "", url)


def without_way_back(url: str) -> str:
    """Drop a parameter that only says where to return to, by which one link would differ on every page."""
    return _WAY_BACK.sub("", url).rstrip("?&")


def is_endless(address: str) -> bool:
    """Return whether an address repeats its folders, as a relative link that grows at each visit does."""
    folders = [part for part in address.partition("?")[0].split("/") if not part.isdigit() and part]
    return len(folders) - len(set(folders)) >= 2


def is_paged(address: str) -> bool:
    return _PAGED.search(address) is not None


def is_a_file(address: str) -> bool:
    return _FILE.search(address) is not None


@lru_cache(maxsize=100_000)
def patterns_of(address: str, home: tuple[str, ...] = ()) -> tuple[str, str]:
    """Return what pages of one kind share: "/wiki/*", and with the names in its query, "/wiki/*?action"."""
    path, _, query = _within(address, home).partition("?")
    parts = [re.sub(r"^([a-z]{3,}(?=\d+$))?.*\d.*", r"\1#", part) for part in path.strip("/").split("/")]
    path = "/".join([*parts[:-1], "*"] if len(parts) > 1 and parts[-2] != "#" else parts)
    pairs = sorted(set(parse_qsl(query, True)))
    with_query = f"{path}?{'&'.join(name for name, _ in pairs)}"
    if _SCRIPT.search(address):  # its words are to it what a path's are to other sites
        path += "?" + "&".join(f"{name}={value}" for name, value in pairs if not re.search(r"\d", value))
    return path, with_query


@lru_cache(maxsize=100_000)
def area_of(address: str, home: tuple[str, ...]) -> str:
    """Return the first folder of an address, within the app."""
    return _within(address, home).partition("?")[0].strip("/#!").partition("/")[0]


def _within(address: str, home: tuple[str, ...]) -> str:
    """Drop the folder that the app is served from, which its `home` addresses begin with."""
    folder = address_of(home[0]).partition("?")[0].rpartition("/")[0] if home else ""
    return address.removeprefix(f"{folder}/")


def page_parameters(url: str, links: Iterable[str]) -> list[tuple[str, str]]:
    """Return the parameters of an address that choose a page: those for which a screen's links offer several values.

    "?collection=a" beside a link to "?collection=b" is one. A sort order, a filter or a page number is not.
    """
    path, _, query = address_of(without_anchor(url)).rpartition("?")
    values: dict[str, set[str]] = defaultdict(set)
    for link in links if path else ():
        other_path, _, other_query = address_of(without_anchor(link)).rpartition("?")
        for name, value in parse_qsl(other_query) if other_path == path else ():
            values[name].add(value)
    return [
        (name, value)
        for name, value in sorted(parse_qsl(query))
        if len(values[name]) > 1 and not _VIEW.search(name.lower())
    ]


def is_same_page(url: str, other: str) -> bool:
    """Return whether two addresses differ at most in their queries, other than one that a script routes by."""
    first, second = (address_of(each).partition("#")[0] for each in (url, other))
    return first.partition("?")[0] == second.partition("?")[0] and patterns_of(first)[0] == patterns_of(second)[0]
