"""A stand-in Android device: answers adb and the on-device server's HTTP protocol, and hosts the sample apps.

It rejects whatever it does not know, and keeps a list of that for the tests.
"""

import base64
import json
import queue
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from gherkin2ltl_runner.gui.driver import NotDone, WallClock
from gherkin2ltl_runner.gui.screen import Box
from gherkin2ltl_runner.samples import open_sample
from gherkin2ltl_runner.samples.device import LAUNCHER, Device

ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
SILENT = r"dumpsys activity services io\.appium.*|settings (put|delete) .*|appops set .*|\[ -e .*|mkdir .*|ps( .*)?|ime (enable|set|reset).*|pm grant .*|am force-stop io\.appium.*"
FIXED = {
    "getprop ro.build.version.sdk": "34",
    "getprop ro.build.version.release": "14",
    "dumpsys window": "mScreenOnFully=true",
    "dumpsys input_method": "mInputShown=false mIsInputViewShown=false",
    "settings get secure default_input_method": "com.android.inputmethod.latin/.LatinIME",
    "settings get global animator_duration_scale": "0",
    "settings get global transition_animation_scale": "0",
    "settings get global window_animation_scale": "0",
}


class Refusal(Exception):
    """A W3C error: its name, and a message."""


class HangUp(Exception):
    pass


class StandIn:
    def __init__(self, udid):
        self.udid, self.lock = udid, threading.RLock()
        self.unknown, self.log = [], queue.Queue()
        self.server, self.instrumentation = None, threading.Event()
        self.install("notes")

    def install(self, sample):
        self.device = Device(*open_sample(sample), WallClock())
        self.adb_calls, self.http_calls, self.faults, self.latency = [], [], [], 0

    def fail_once(self, pattern, fault, skip=0):
        """`fault` runs in place of the next call that matches, given the call's normal handler."""
        self.faults.append([pattern, fault, skip])

    def call(self, name, handler):
        fault = next((each for each in self.faults if re.search(each[0], name)), None)
        if fault and fault[2]:
            fault[2] -= 1
        elif fault:
            self.faults.remove(fault)
            return fault[1](handler)
        with self.lock:
            answer = handler()
            for line in self.device.new_log_lines():
                self.log.put(line)
            return answer

    # ---- adb

    def adb(self, words):
        """Lines of output. Raises Refusal for a non-zero exit."""
        line = " ".join(words)
        self.adb_calls.append(line)
        if words[0] == "logcat":
            self.log = queue.Queue()
            return self._stream_log(self.log)
        if line.startswith("shell am instrument"):
            self.instrumentation = threading.Event()
            return self._stay_alive(self.instrumentation)
        if words[0] == "forward":
            return self._forward(words[1:])
        if words[0] in ("wait-for-device", "push"):
            return []
        return [self.call(line, lambda: self._shell(line.removeprefix("shell ").replace("'", "")))]

    def _stream_log(self, log):
        yield "--------- beginning of main"
        while log is self.log:
            try:
                yield log.get(timeout=0.02)
            except queue.Empty:
                continue

    def _stay_alive(self, ended):
        ended.wait()
        yield "INSTRUMENTATION_RESULT: shortMsg=Process crashed."

    def _shell(self, line):
        device, package = self.device, self.device.package
        front = f"{device.window.package or package}/{device.activity()}"
        running = f"ProcessRecord{{1 4242:{package}/u0a123}}" if device.app else ""
        locks = ["SCREEN_BRIGHT_WAKE_LOCK 'UiAutomator2:ScreenKeeper' ON_AFTER_RELEASE (uid=10100 pid=77)"]
        locks += [
            f"SCREEN_BRIGHT_WAKE_LOCK 'WindowManager' (uid=1000 ws=WorkSource{{10123 {package}}})"
        ] * device.holds_wake_lock()
        answers = FIXED | {
            "dumpsys window displays": f"mFocusedApp=ActivityRecord{{1 u0 {front} t7}}\nmCurrentFocus=Window{{1 u0 {front}}}",
            "dumpsys power": "\n  ".join([f"mWakefulness=Awake\nWake Locks: size={len(locks)}", *locks]),
            "dumpsys activity processes": running,
            f"cmd package resolve-activity --brief {package}": f"{package}/.MainActivity",
            f"pm path {package}": f"package:/data/app/{package}/base.apk",
        }
        if line in answers:
            return answers[line]
        if line.startswith("cmd package list packages"):
            return f"package:{package} versionCode:1\npackage:{LAUNCHER} versionCode:1"
        if line == f"pm clear {package}":
            return device.clear_data() or "Success"
        if line == f"am force-stop {package}":
            return device.stop() or ""
        if line == "input keyevent 3":
            return device.press(3) or ""
        if link := re.match(r"am start.* -d (\S+)", line):
            return device.open_link(link[1]) or "Status: ok"
        if line.startswith("am start") and package in line:
            return device.launch() or "Status: ok"
        if re.fullmatch(SILENT, line):
            return ""
        if not line.startswith(("pm path", "dumpsys package")):
            self.unknown.append(line)
        raise Refusal("unknown command", line)

    def _forward(self, words):
        if self.server and words[0] != "--list":
            self.stop()
        if words[0].startswith("tcp:"):
            self.server = ThreadingHTTPServer(("127.0.0.1", int(words[0][4:])), OnDeviceServer)
            self.server.stand_in = self
            threading.Thread(target=self.server.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
        return []

    def stop(self):
        """As when the on-device server dies."""
        self.instrumentation.set()
        server, self.server = self.server, None
        if server:
            server.shutdown()
            server.server_close()

    # ---- the on-device server

    def http(self, method, path, body):
        route = f"{method} {re.sub(r'^/session/[^/]+', '', path)}".strip()
        self.http_calls.append(route)
        time.sleep(self.latency if "gestures" in route else 0)
        return self.call(route, lambda: self._route(route, body))

    def _route(self, route, body):
        device, (width, height) = self.device, self.device.size
        point = tuple(body.get("offset", body.get("start", {})).values())
        area = body.get("area", {})
        box = area and Box(area["left"], area["top"], area["left"] + area["width"], area["top"] + area["height"])
        routes = {
            "GET /status": lambda: {"ready": True},
            "GET /sessions": lambda: [{"id": "1"}],
            "POST /session": lambda: {"sessionId": "1", "capabilities": {}},
            "DELETE": self.instrumentation.set,
            "GET /appium/device/info": lambda: {
                "apiVersion": "34",
                "platformVersion": "14",
                "realDisplaySize": f"{width}x{height}",
            },
            "GET /appium/device/pixel_ratio": lambda: 1,
            "GET /appium/device/system_bars": lambda: {"statusBar": 0},
            "GET /window/current/size": lambda: {"width": width, "height": height},
            "POST /appium/settings": lambda: None,
            "GET /appium/settings": dict,
            "GET /source": device.source,
            "GET /screenshot": lambda: PIXEL,
            "POST /appium/gestures/click": lambda: device.tap(point),
            "POST /appium/gestures/double_click": lambda: device.double_tap(point),
            "POST /appium/gestures/long_click": lambda: device.long_press(point),
            "POST /appium/gestures/drag": lambda: device.drag(point, tuple(body["end"].values())),
            "POST /appium/gestures/swipe": lambda: device.swipe(box, body["direction"]),
            "POST /appium/gestures/scroll": lambda: device.scroll(box, body["direction"]) or False,
            "POST /appium/device/press_keycode": lambda: device.press(body["keycode"]),
            "POST /orientation": lambda: device.rotate(body["orientation"] == "LANDSCAPE") or body["orientation"],
            "POST /element": lambda: self._find(body["selector"]),
        }
        if element := re.fullmatch(r"POST /element/(\w+)/(value|clear)", route):
            try:
                return device.set_text(base64.b16decode(element[1]).decode(), body.get("text", ""))
            except NotDone:
                raise Refusal("stale element reference", "Cached elements do not exist in DOM anymore") from None
        if route not in routes:
            self.unknown.append(route)
            raise Refusal("unknown command", route)
        return routes[route]()

    def _find(self, xpath):
        if self.device.field_at(xpath) is None:
            raise Refusal("no such element", "An element could not be located")
        return {ELEMENT: base64.b16encode(xpath.encode()).decode()}


class OnDeviceServer(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def respond(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length") or 0)) or "{}")
        try:
            status, value = 200, self.server.stand_in.http(self.command, self.path, body)
        except Refusal as refusal:
            status, value = 500, {"error": refusal.args[0], "message": refusal.args[1], "stacktrace": ""}
        except HangUp:
            return
        data = json.dumps({"sessionId": "1", "value": value}).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = do_DELETE = respond
