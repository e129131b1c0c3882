"""Types into jupyter console on a terminal, as a user would."""

import os
import sys

import pexpect

env = {**os.environ, "TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
console = pexpect.spawn(sys.executable, ["-m", "jupyter_console", "--kernel=metrolab"],
                        env=env, encoding="utf-8", timeout=60, dimensions=(50, 200))
console.logfile_read = sys.stderr


def press(keys, *shown):
    console.send(keys)
    for text in shown:
        console.expect_exact(text)


def enter(keys, *shown):
    """Runs what has been typed, and waits until the next prompt takes keys."""
    press(keys + "\r", *shown, "\x1b[?2004h")


try:
    press("", "exploring the Metropolis algorithm", "\x1b[?2004h")

    # A declaration runs only once its braces are closed.
    press("func cube(β int) int {\r", "...:")
    press("return β * β * β\r", "...:")
    enter("}")
    enter("n := 0")
    enter("n++; cube(100 + n)", "1030301")

    # The up arrow brings the last cell back.
    press("\x1b[A", "cube")
    enter("", "1061208")

    press("math.Hyp\t", "ot")
    enter("(3000, 4004)", "5003.2")
    enter("?lab.Gap", "func lab.Gap(")
    enter("%who", "func(β int) int")
    enter("%time cube(2)", "Wall time")
    press("\x04", "really want to exit")
    console.send("y\r")
    console.expect(pexpect.EOF)
finally:
    console.close()
sys.exit(console.exitstatus != 0)
