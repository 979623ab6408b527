"""The real Appium server and UiAutomator2 driver on loopback, over stand-in devices."""

import ast
import contextlib
import json
import os
import socketserver
import subprocess
import sys
import threading
from types import SimpleNamespace

from tests.apps.server import NODE_TOOLS, free_port, wait_for_port
from tests.drivers.android.on_device import Refusal
from tests.drivers.android.stand_in import StandIn

# The stand-in has no Appium helper apps to install or start.
CAPABILITIES = {
    "skipServerInstallation": True,
    "skipDeviceInitialization": True,
    "skipUnlock": True,
    "mockLocationApp": "",
}
ADB = """#!{python} -SE
import _socket, sys
link = _socket.socket()
link.connect(("127.0.0.1", {port}))
link.sendall(repr(sys.argv[1:]).encode() + b"\\n")
while data := link.recv(65536):
    sys.stdout.buffer.write(data.rstrip(b"\\0"))
    sys.stdout.flush()
    if data.endswith(b"\\0"):
        sys.exit(1)
"""


def flags(**more):
    """The capabilities on a command line."""
    pairs = (f"{name}={json.dumps(value).strip(chr(34))}" for name, value in (CAPABILITIES | more).items())
    return [word for pair in pairs for word in ("--capability", pair)]


class Adb(socketserver.StreamRequestHandler):
    def handle(self):
        words, devices = ast.literal_eval(self.rfile.readline().decode()), self.server.devices
        device = next(iter(devices), None)
        while words[0] in ("-P", "-s"):
            device = next((each for each in devices if each.udid == words[1]), device)
            words = words[2:]
        with contextlib.suppress(OSError):
            try:
                for line in self.answer(words, device):
                    self.wfile.write(f"{line}\n".encode())
            except Refusal as refusal:
                self.wfile.write(refusal.args[1].encode() + b"\0")

    def answer(self, words, device):
        if words == ["devices"]:
            return ["List of devices attached", *(f"{each.udid}\tdevice" for each in self.server.devices)]
        if words[0] in ("start-server", "kill-server", "reconnect"):
            return []
        if words == ["version"]:
            return ["Android Debug Bridge version 1.0.41", "Version 35.0.0-1"]
        if device is None:
            raise Refusal("", "adb: no devices/emulators found")
        return device.adb(words)


@contextlib.contextmanager
def real_appium(folder, devices=2):
    adb = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Adb)
    adb.daemon_threads, adb.devices = True, [StandIn(f"stand-in-{number}") for number in range(devices)]
    everyone = list(adb.devices)
    threading.Thread(target=adb.serve_forever, daemon=True).start()
    program = folder / "platform-tools" / "adb"
    program.parent.mkdir()
    program.write_text(ADB.format(python=sys.executable, port=adb.server_address[1]))
    program.chmod(0o755)
    port = free_port()
    arguments = ["--address", "127.0.0.1", "--port", str(port), "--allow-insecure", "uiautomator2:adb_shell"]
    environment = os.environ | {"ANDROID_HOME": str(folder), "APPIUM_HOME": str(NODE_TOOLS)}
    with (folder / "appium.log").open("w") as log:
        server = subprocess.Popen(
            [NODE_TOOLS / "node_modules/.bin/appium", *arguments], env=environment, stdout=log, stderr=log
        )
    try:
        wait_for_port(port, server)
        yield SimpleNamespace(url=f"http://127.0.0.1:{port}", devices=adb.devices, device=everyone[0])
    finally:
        server.terminate()
        server.wait(30)
        for device in everyone:
            device.stop()
            device.log = None
        adb.shutdown()
        adb.server_close()
