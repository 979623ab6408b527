"""Tells the app's own origins from other sites."""

from urllib.parse import urlsplit

_DEFAULT_PORTS = {"http": ":80", "https": ":443"}


def origin_of(url: str) -> str:
    """Return the scheme, host and port, as a browser writes them."""
    parts = urlsplit(url)
    host = parts.netloc.rpartition("@")[2].lower().removesuffix(_DEFAULT_PORTS.get(parts.scheme, ""))
    return f"{parts.scheme}://{host if host.isascii() else host.encode('idna').decode()}"


def own_origins(url: str) -> set[str]:
    """List the origins that are one site with this address: itself, over HTTPS, and with or without "www".

    Any other host or port is outside, even if the address redirects there, as it does to single sign-on.
    """
    scheme, _, host = origin_of(url).partition("://")
    bare = host.removeprefix("www.")
    return {f"{each}://{prefix}{bare}" for each in (scheme, "https") for prefix in ("", "www.")}


def advice_to_list(origin: str) -> str:
    return (
        f'{origin} is not the app\'s origin. If steps may reach it, add to the settings: request-origins = ["{origin}"]'
    )
