"""A stand-in for appium-uiautomator2-server 10.6, the HTTP server on the device. Comments name its source files."""

import base64
import json
import re
from http.server import BaseHTTPRequestHandler

from lxml import etree

from gherkin2ltl_runner.gui.driver import NotActionable
from gherkin2ltl_runner.gui.model.screen import Box

ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
DEFAULTS = {"enableMultiWindows": False, "includeA11yActionsInPageSource": False, "snapshotMaxDepth": 70}
SINCE_7_2 = ("error", "content-invalid", "showing-hint", "input-type", "max-text-length", "heading", "actions")
STATUS = {"no such element": 404, "stale element reference": 404, "invalid element state": 400, "invalid argument": 400}


class Refusal(Exception):
    """A W3C error: its name, and a message."""


class HangUp(Exception):
    pass


class OnDeviceServer:
    def __init__(self, stand_in):
        self.stand_in, self.settings = stand_in, dict(DEFAULTS)

    @property
    def device(self):
        return self.stand_in.device

    def answer(self, route, body):
        device, (width, height) = self.device, self.device.size
        point = tuple(body.get("offset", body.get("start", {})).values())
        routes = {
            "GET /status": lambda: {"ready": True},
            "GET /sessions": lambda: [{"id": "1"}],
            "POST /session": self._new_session,
            "DELETE": self.stand_in.instrumentation.set,
            "GET /appium/device/info": lambda: {
                "apiVersion": "34",
                "platformVersion": "14",
                "manufacturer": "Example",
                "model": self.stand_in.model,
                "locale": self.stand_in.locale.replace("-", "_"),
                "realDisplaySize": f"{width}x{height}",
            },
            "GET /appium/device/pixel_ratio": lambda: 1,
            "GET /appium/device/system_bars": lambda: {"statusBar": 0},
            "GET /window/current/size": lambda: {"width": width, "height": height},
            "POST /appium/settings": lambda: self.settings.update(body["settings"]),
            "GET /appium/settings": lambda: self.settings,
            "GET /source": lambda: etree.tostring(self._tree(), encoding="unicode"),
            "GET /screenshot": lambda: PIXEL,
            "POST /appium/gestures/click": lambda: device.tap(point),
            "POST /appium/gestures/double_click": lambda: device.double_tap(point),
            # GestureController.java: with no duration it holds for just the threshold.
            "POST /appium/gestures/long_click": lambda: device.long_press(point, body.get("duration", 400) / 1000),
            "POST /appium/gestures/drag": lambda: device.drag(point, tuple(body["end"].values())),
            "POST /appium/gestures/swipe": lambda: device.swipe(*self._stroke(body)),
            "POST /appium/gestures/scroll": lambda: device.scroll(*self._stroke(body)),
            "POST /appium/device/press_keycode": lambda: device.press(body["keycode"], body.get("metastate", 0)),
            "POST /appium/device/set_clipboard": lambda: device.set_clipboard(
                base64.b64decode(body["content"]).decode()
            ),
            "POST /orientation": lambda: self._rotate(body["orientation"]),
            "POST /element": lambda: self._find(body["selector"]),
        }
        if element := re.fullmatch(r"POST /element/(\w+)/(value|clear)", route):
            return self._send_keys(base64.b16decode(element[1]).decode(), body.get("text", ""))
        if route not in routes:
            self.stand_in.unknown.append(route)
            raise Refusal("unknown command", route)
        return routes[route]()

    def _new_session(self):
        self.settings = dict(DEFAULTS)
        return {"sessionId": "1", "capabilities": {}}

    def _stroke(self, body):
        """Scroll.java and Swipe.java pass an area on as it is. Only an element gets a margin."""
        area = body["area"]
        box = Box(area["left"], area["top"], area["left"] + area["width"], area["top"] + area["height"])
        return box, body["direction"], body["percent"]

    def _tree(self):
        """AXWindowHelpers.java chooses the windows, and UiElementSnapshot.java the depth and the attributes."""
        root = etree.fromstring(self.device.source(), etree.XMLParser(huge_tree=True))
        *others, active = [node for node in root if node.get("bounds")]
        if self.stand_in.is_frozen and not self.settings["enableMultiWindows"]:
            raise Refusal(
                "unknown error",
                "Timed out after 10137ms waiting for the root AccessibilityNodeInfo in the active window.",
            )
        for window in [active] if self.stand_in.is_frozen else [] if self.settings["enableMultiWindows"] else others:
            root.remove(window)
        if not self.settings.get("allowInvisibleElements"):  # alwaysTraversableViewClasses is tried on the parent
            for node in root.findall("*//*[@displayed='false']"):
                node.getparent().remove(node)
        level = list(root)
        for _ in range(self.settings["snapshotMaxDepth"] - 1):
            level = [child for node in level for child in node]
        for node in level:
            node[:] = []
        if not self.settings["includeA11yActionsInPageSource"]:
            etree.strip_attributes(root, "actions")
        for node in root.iterfind(".//*[@bounds]"):
            node.set("showing-hint", node.get("showing-hint", "false"))
        if self.stand_in.has_old_server:
            etree.strip_attributes(root, *SINCE_7_2)
        return root

    def _find(self, xpath):
        """An element stays itself when the settings or the windows around it change."""
        if not (found := self._tree().getroottree().xpath(xpath)):
            raise Refusal("no such element", "An element could not be located on the page")
        own = f"//*[@class='{found[0].get('class')}'][@bounds='{found[0].get('bounds')}']"
        return {ELEMENT: base64.b16encode(own.encode()).decode()}

    def _send_keys(self, xpath, text):
        """SendKeysToElement.java."""
        if "SeekBar" in xpath and not re.fullmatch(r"-?[\d.]+", text):
            raise Refusal("unknown error", f"java.lang.IllegalArgumentException: Cannot convert '{text}' to float")
        presses_enter = text.endswith("\\n")
        try:
            self.device.set_text(xpath, text.replace("\\n", "") if presses_enter else text)
        except NotActionable:
            raise Refusal("stale element reference", "Cached elements do not exist in DOM anymore") from None
        if presses_enter:
            self.device.press(66)

    def _rotate(self, orientation):
        """CustomUiDevice.java."""
        if self.stand_in.locks_rotation and orientation == "LANDSCAPE":
            message = "Screen rotation cannot be changed to ROTATION_90 after 2000ms. Is it locked programmatically?"
            raise Refusal("invalid element state", message)
        self.device.rotate(orientation == "LANDSCAPE")
        return orientation


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def respond(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length") or 0)) or "{}")
        try:
            status, value = 200, self.server.stand_in.http(self.command, self.path, body)
        except Refusal as refusal:
            name, message = refusal.args
            status, value = STATUS.get(name, 500), {"error": name, "message": message, "stacktrace": ""}
        except HangUp:
            return
        data = json.dumps({"sessionId": "1", "value": value}).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = do_DELETE = respond
