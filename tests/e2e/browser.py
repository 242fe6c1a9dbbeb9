"""Headless Chromium, driven over a pipe, with no way to the network."""

import json
import subprocess


class Browser:
    def __init__(self, folder):
        command = ["chromium", "--headless", "--no-sandbox", "--remote-debugging-pipe"]
        command += [f"--user-data-dir={folder}", "--host-resolver-rules=MAP * ~NOTFOUND"]
        command += ["--disable-background-networking", "--disable-gpu", "--hide-scrollbars"]
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.unread, self.events, self.session = b"", [], {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Network", "Runtime", "Log"):
            self.call(f"{domain}.enable")

    def receive(self):
        while b"\0" not in self.unread:
            more = self.process.stdout.read1()
            assert more, "Chromium has ended"
            self.unread += more
        message, _, self.unread = self.unread.partition(b"\0")
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method, **params):
        message = {"id": 1, "method": method, "params": params} | self.session
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        self.process.stdin.flush()
        while "id" not in self.receive():
            pass
        return self.events.pop()["result"]

    def open(self, path):
        self.events.clear()
        self.call("Page.navigate", url=path.as_uri())
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def seen(self, *methods):
        return [event["params"] for event in self.events if event.get("method") in methods]

    def evaluate(self, script):
        return self.call("Runtime.evaluate", expression=script, returnByValue=True)["result"][
            "value"
        ]

    def texts(self, selector):
        return self.evaluate(
            f"[...document.querySelectorAll('{selector}')].map(e => e.textContent)"
        )

    def emulate(self, width, scheme):
        size = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.call("Emulation.setEmulatedMedia", features=features)

    def close(self):
        self.process.communicate(timeout=30)
