"""A stand-in Android device: answers adb, runs the on-device server, and hosts the sample apps.

It rejects whatever it does not know, and keeps a list of that for the tests. Comments name the files of appium-adb,
io.appium.settings and Android that an answer follows.
"""

import base64
import json
import queue
import re
import shlex
import threading
import time
import zipfile
from http.server import ThreadingHTTPServer

from gherkin2ltl_runner.gui.driver import WallClock
from gherkin2ltl_runner.samples import open_sample
from gherkin2ltl_runner.samples.device import LAUNCHER, Device
from tests.drivers.android.on_device import Handler, OnDeviceServer, Refusal

USUAL_KEYBOARD = "com.android.inputmethod.latin/.LatinIME"
EMULATOR = "sdk_gphone64_x86_64"
SILENT = r"dumpsys activity services io\.appium.*|settings (put|delete) .*|appops set .*|\[ -e .*|mkdir .*|ps( .*)?|ime (enable|disable).*|pm grant .*|am force-stop io\.appium.*"
FIXED = {
    "getprop ro.build.version.sdk": "34",
    "getprop ro.build.version.release": "14",
    "dumpsys window": "mScreenOnFully=true",
    "dumpsys activity services io.appium.settings": "isForeground=true",
    "settings get global animator_duration_scale": "0",
    "settings get global transition_animation_scale": "0",
    "settings get global window_animation_scale": "0",
    "settings get global airplane_mode_on": "0",
}


def write_apk(path, sample, key="debug", seconds=0):
    """Write a test-only build, as Android Studio's Run button does, that takes `seconds` to install."""
    with zipfile.ZipFile(path, "w") as apk:
        apk.writestr("build.json", json.dumps([sample, key, seconds]))
    return path


class StandIn:
    def __init__(self, udid):
        self.udid, self.lock = udid, threading.RLock()
        self.unknown, self.log = [], queue.Queue()
        self.server, self.instrumentation, self.on_device = None, threading.Event(), OnDeviceServer(self)
        self.keyboard, self.locale, self.night, self.radios = (
            USUAL_KEYBOARD,
            "en-US",
            "no",
            {"wifi": True, "data": True},
        )
        self.install("notes")

    def install(self, app, **switches):
        """A sample's address, or an app's class."""
        self._put(open_sample(app) if isinstance(app, str) else (app, switches), "debug")
        self.adb_calls, self.http_calls, self.faults = [], [], []
        self.locks_rotation = self.has_old_server = False
        self.model, self.old_log = EMULATOR, []

    def _put(self, app, key):
        self.device, self.key, self.is_frozen = Device(*app, WallClock()), key, False
        self._apply_settings()

    def _apply_settings(self):
        self.device.has_keyboard, self.device.system.locale = self.keyboard == USUAL_KEYBOARD, self.locale
        self.device.set_dark_mode(self.night == "yes")
        self.device.set_offline(not any(self.radios.values()))

    def freeze(self):
        """The app's main thread stops. Some versions of Android show no dialog for it."""
        self.is_frozen, package = True, self.device.package
        self.log.put(f"01-01 00:00:00.000  600  700 E ActivityManager: ANR in {package} ({package}/.MainActivity)")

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

    def http(self, method, path, body):
        route = f"{method} {re.sub(r'^/session/[^/]+', '', path)}".strip()
        self.http_calls.append(route)
        return self.call(route, lambda: self.on_device.answer(route, body))

    def adb(self, words):
        """Lines of output. Raises Refusal for a non-zero exit."""
        line = " ".join(words)
        self.adb_calls.append(line)
        if words[0] == "logcat":
            self.log = queue.Queue()
            return self._stream_log(self.log, words)
        if line.startswith("shell am instrument"):
            self.instrumentation = threading.Event()
            return self._stay_alive(self.instrumentation)
        if words[0] == "forward":
            return self._forward(words[1:])
        if words[0] in ("wait-for-device", "push"):
            return []
        if words[0] == "install":
            return [self._install(words[-1], words[1:-1])]
        if words[0] == "uninstall":
            self.key = None
            return ["Success"]
        if self.keyboard.endswith(".AppiumIME") and (action := re.fullmatch(r"shell input text /(\d+)/", line)):
            return [self.device.press_keyboard_action(int(action[1])) or ""]  # AppiumIME.java
        if line.startswith("shell am start") and "action.VIEW" in line:
            return [self.call(line, lambda: self._open_link(shlex.split(line)))]
        if line.startswith("shell ") and "; " in line:
            return [answer for part in line[6:].split("; ") for answer in [self._shell(part)]]
        if line.startswith("shell input text "):  # the device's shell takes the quoting off
            return [self.device.type_keys(shlex.split(line)[-1].replace("%s", " ")) or ""]
        return [self.call(line, lambda: self._shell(line.removeprefix("shell ").replace("'", "")) or "")]

    def _open_link(self, words):
        """The app takes its own scheme from anyone. The filter for `internal:` lacks the BROWSABLE category."""
        url = words[words.index("-d") + 1]
        schemes = [self.device.package.rpartition(".")[2]]
        if "android.intent.category.BROWSABLE" not in words:
            schemes.append("internal")
        if url.partition(":")[0] in schemes:
            return self.device.open_link(url) or "Status: ok"
        # ActivityManagerShellCommand.java writes this to standard output only under -W.
        return f"Error: Activity not started, unable to resolve Intent {{ dat={url} }}" if "-W" in words else ""

    def _install(self, path, flags):
        sample, key, seconds = json.loads(zipfile.ZipFile(path).read("build.json"))
        if "-t" not in flags:
            raise Refusal("", "adb: failed to install: Failure [INSTALL_FAILED_TEST_ONLY: installPackageLI]")
        time.sleep(seconds)
        if self.key not in (None, key):
            raise Refusal(
                "", "adb: failed to install: Failure [INSTALL_FAILED_UPDATE_INCOMPATIBLE: signatures do not match]"
            )
        self._put(open_sample(sample), key)
        return "Success"

    def _stream_log(self, log, words):
        """logcat starts with all that the device has kept. Only the whole log in one format is catered for."""
        if words != ["logcat", "-v", "threadtime"]:
            self.unknown.append(" ".join(words))
        yield "--------- beginning of main"
        yield from self.old_log
        while log is self.log:
            try:
                yield log.get(timeout=0.02)
            except queue.Empty:
                continue

    def _stay_alive(self, ended):
        ended.wait()
        yield "INSTRUMENTATION_RESULT: shortMsg=Process crashed."

    def _readings(self):
        device, package = self.device, self.device.package
        front = f"{device.window.package or package}/{device.activity()}"
        locks = ["SCREEN_BRIGHT_WAKE_LOCK 'UiAutomator2:ScreenKeeper' ON_AFTER_RELEASE (uid=10100 pid=77)"]
        locks += [
            f"SCREEN_BRIGHT_WAKE_LOCK 'WindowManager' (uid=1000 ws=WorkSource{{10123 {package}}})"
        ] * device.holds_wake_lock()
        shown = str(device.shows_keyboard).lower()
        return FIXED | {
            "dumpsys window displays": f"mFocusedApp=ActivityRecord{{1 u0 {front} t7}}\nmCurrentFocus=Window{{1 u0 {front}}}",
            "dumpsys power": "\n  ".join([f"mWakefulness=Awake\nWake Locks: size={len(locks)}", *locks]),
            "dumpsys activity processes": f"ProcessRecord{{1 4242:{package}/u0a123}}" if device.app else "",
            "dumpsys input_method": f"mInputShown={shown} mIsInputViewShown={shown}\n{self._editor_info()}",
            "settings get secure default_input_method": self.keyboard,
            "settings get global wifi_on": str(int(self.radios["wifi"])),
            "settings get global mobile_data": str(int(self.radios["data"])),
            "getprop persist.sys.locale": self.locale,
            "cmd uimode night": f"Night mode: {self.night}",
            f"cmd package resolve-activity --brief {package}": f"{package}/.MainActivity",
            f"pm path {package}": f"package:/data/app/{package}/base.apk",
        }

    def _editor_info(self):
        """InputMethodService.java and EditorInfo.java. Earlier fields are listed too."""
        history = "  StartInput #1:\n    inputType=0x1 imeOptions=0x5 fieldId=0x0\n"
        options = f"inputType=0x1 imeOptions={0x8000000 | self.device.keyboard_action():#x} privateImeOptions=null"
        return f"{history}  mInputEditorInfo:\n    {options}\n    actionLabel=null actionId=0"

    def _shell(self, line):
        device, package = self.device, self.device.package
        if line in (readings := self._readings()):
            return readings[line]
        if line.startswith("cmd package list packages"):
            return f"package:{package} versionCode:1\n" * bool(self.key) + f"package:{LAUNCHER} versionCode:1"
        if line in (f"pm clear {package}", f"am force-stop {package}"):
            self.is_frozen = False
            return (device.clear_data() or "Success") if line.startswith("pm") else device.stop()
        if key := re.fullmatch(r"input keyevent (\d+)", line):
            return device.press(int(key[1]))
        if (named := re.search(r"^am start.* -n \S+/(\S+)", line)) and named[1].removeprefix(package)[0] != ".":
            raise Refusal("", f"Error type 3\nError: Activity class {{{package}/{named[1]}}} does not exist.")
        if line.startswith("am start") and package in line:
            return device.launch() or "Status: ok"
        if line.startswith("am broadcast"):
            return f'Broadcast completed: result=-1, data="{self._broadcast(line)}"'
        if self._change_setting(line) or re.fullmatch(SILENT, line):
            return ""
        if not line.startswith(("pm path", "dumpsys package")):
            self.unknown.append(line)
        raise Refusal("unknown command", line)

    def _broadcast(self, line):
        """io.appium.settings answers these (notifications.ts, clipboard.ts, locale.ts)."""
        if "notifications" in line:
            posted = [{"notification": {"tickerText": each}} for each in self.device.notification_tickers()]
            return json.dumps({"statusBarNotifications": posted})
        if "clipboard" in line:
            return base64.b64encode(self.device.clipboard().encode()).decode()
        self.locale = "-".join(re.search(r"lang (\w+) --es country (\w+)", line).groups())
        self._apply_settings()
        return ""

    def _change_setting(self, line):
        if found := re.fullmatch(r"ime (?:set (\S+)|reset)", line):
            self.keyboard = found[1] or USUAL_KEYBOARD
        elif found := re.fullmatch(r"cmd uimode night (\w+)", line):
            self.night = found[1]
        elif found := re.fullmatch(r"cmd (?:-w (wifi) set-wifi-enabled|phone (data)) (enable|disable)d?", line):
            self.radios[found[1] or found[2]] = found[3] == "enable"
        self._apply_settings()
        return found

    def _forward(self, words):
        if self.server and words[0] != "--list":
            self.stop()
        if words[0].startswith("tcp:"):
            self.server = ThreadingHTTPServer(("127.0.0.1", int(words[0][4:])), Handler)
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
