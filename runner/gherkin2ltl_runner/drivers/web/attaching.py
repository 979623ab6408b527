"""Gives a file to a page: through its input, a file chooser, or a drop."""

import base64
import contextlib
import mimetypes
from pathlib import Path

from playwright.async_api import TimeoutError as PlaywrightTimeout

from gherkin2ltl_runner.drivers.web.frames import Element
from gherkin2ltl_runner.drivers.web.pointer import Pointer
from gherkin2ltl_runner.gui.driver import NoEffect, NotActionable

CHOOSER_SECONDS = 2.0


async def attach(pointer: Pointer, element: Element, path: Path) -> None:
    if not path.is_file():
        raise NotActionable(f"there is no file {path}")
    routes = await element.call("fileRoutes")
    if routes["isInput"]:
        return await (await element.node()).set_input_files(path)
    if routes["isControl"]:
        with contextlib.suppress(PlaywrightTimeout):
            async with pointer.page.expect_file_chooser(timeout=CHOOSER_SECONDS * 1000) as chooser:
                await pointer.click(element)
            return await (await chooser.value).set_files(path)
    if routes["zone"]:
        content = base64.b64encode(path.read_bytes()).decode()
        file = {"name": path.name, "type": mimetypes.guess_type(path)[0] or "", "base64": content}
        if (await element.other(routes["zone"]).call("dropFile", file=file))["taken"]:
            return None
    # A button that opens no chooser is broken, whatever input lies behind it.
    elif routes["input"] and not routes["isControl"]:
        return await (await element.other(routes["input"]).node()).set_input_files(path)
    raise NoEffect("it opens no file chooser, and takes no dropped file")
