"""Drives the fake language of fake_test.go through the real jupyter_client."""

import os
import signal
import subprocess
import sys
import unittest

import jupyter_kernel_test
import zmq
from jupyter_client import KernelManager

TIMEOUT = 60


class Conformance(jupyter_kernel_test.KernelTests):
    kernel_name = language_name = "fake"
    file_extension = ".fake"
    code_hello_world = "print hello, world"
    code_stderr = "warn oops"
    completion_samples = [{"text": "𝛑 é", "matches": ["éé"]}]
    complete_code_samples = ["value 1"]
    incomplete_code_samples = ["if {"]
    invalid_code_samples = ["}"]
    code_page_something = "page help"
    code_generate_error = "fail oops"
    code_execute_result = [{"code": "value 42", "result": "42"}]
    code_display_data = [{"code": "show x", "mime": "text/html"}]
    code_history_pattern = "value 4*"
    supported_history_operations = ("tail", "range", "search")
    code_inspect_sample = "value"
    code_clear_output = "clear"


class Welcome(jupyter_kernel_test.IopubWelcomeTests):
    kernel_name = "fake"
    support_iopub_welcome = True


class OverTCP(unittest.TestCase):
    options = {"transport": "tcp"}
    scheme = "hmac-sha256"

    def start(self, **launch):
        self.km = KernelManager(kernel_name="fake", **self.options)
        self.km.session.signature_scheme = self.scheme
        self.km.start_kernel(**launch)
        self.process = self.km.provisioner.process
        self.addCleanup(self.km.shutdown_kernel, now=True)
        self.kc = self.km.client()
        self.kc.start_channels()
        self.addCleanup(self.kc.stop_channels)
        self.kc.wait_for_ready(TIMEOUT)

    def until(self, kind):
        while (m := self.kc.get_iopub_msg(timeout=TIMEOUT))["msg_type"] != kind:
            pass
        return m["content"]

    def reply(self):
        while (m := self.kc.get_shell_msg(timeout=TIMEOUT))["msg_type"] != "execute_reply":
            pass
        return m["content"]

    def test_session(self):
        self.start()
        self.kc.execute("input name?", allow_stdin=True)
        self.assertEqual(self.kc.get_stdin_msg(timeout=TIMEOUT)["content"]["prompt"], "name?")
        with self.km.connect_hb() as heart:
            heart.rcvtimeo = TIMEOUT * 1000
            heart.send(b"ping")
            self.assertEqual(heart.recv(), b"ping")
        self.kc.input("Arianna")
        self.assertEqual(self.until("execute_result")["data"]["text/plain"], "Arianna")
        self.assertEqual(self.reply()["status"], "ok")

        interrupts = [self.km.interrupt_kernel]
        if os.name == "posix":
            interrupts.append(lambda: self.process.send_signal(signal.SIGINT))
        for interrupt in interrupts:
            self.kc.execute("print running\nblock")
            self.until("stream")
            interrupt()
            self.assertEqual(self.reply()["ename"], "Interrupt")

        self.kc.shutdown()
        self.assertEqual(self.process.wait(TIMEOUT), 0)


@unittest.skipUnless(zmq.has("ipc"), "this libzmq has no ipc")
class OverIPC(OverTCP):
    options = {"transport": "ipc", "ip": os.path.join(os.environ["JUPYTER_RUNTIME_DIR"], "ipc")}
    scheme = "hmac-sha512"

    def test_exits_with_its_parent(self):
        parent = subprocess.Popen([sys.executable, "-c", "import sys; sys.stdin.read()"], stdin=subprocess.PIPE)
        self.start(independent=True, env={**os.environ, "JPY_PARENT_PID": str(parent.pid)})
        self.assertIsNone(self.process.poll())
        parent.communicate()
        self.assertEqual(self.process.wait(TIMEOUT), 0)


if __name__ == "__main__":
    unittest.main()
