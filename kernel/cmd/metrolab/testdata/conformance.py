"""Runs jupyter_kernel_test on the registered kernel. A skipped test is a failure."""

import sys
import unittest

import jupyter_kernel_test


class Conformance(jupyter_kernel_test.KernelTests):
    kernel_name = "metrolab"
    language_name = "go"
    file_extension = ".go"
    code_hello_world = 'fmt.Println("hello, world")'
    code_stderr = 'import "os"\nfmt.Fprintln(os.Stderr, "oops")'
    completion_samples = [
        {"text": "math.Hyp", "matches": ["Hypot"]},
        {"text": "𝛑, 𝛑max := 3, 4\nif 𝛑", "matches": ["𝛑", "𝛑max"]},
        {"text": "lab.Sample(well, metro.Walk{Steps: 10, Bu", "matches": ["Burn"]},
        {"text": 'import "math/b', "matches": ["math/big", "math/bits"]},
        {"text": "%ti", "matches": ["%time"]},
    ]
    complete_code_samples = ["x := 1", "func f() {\n}", "%who", "?lab.Gap"]
    incomplete_code_samples = ["for {", "x := 1 +", "%time f("]
    invalid_code_samples = ["x := )", "%nothing"]
    code_page_something = "?lab.Gap"
    code_generate_error = 'panic("oops")'
    code_execute_result = [
        {"code": "6 * 7", "result": "42"},
        {"code": '"π" + "²"', "result": '"π²"'},
        {"code": "mat.NewDense(2, 2, nil)", "mime": "text/html"},
    ]
    code_display_data = [
        {"code": "lab.Show(mat.NewDense(2, 2, nil))", "mime": "text/html"},
        {"code": "lab.Show(plot.New())", "mime": "image/png"},
    ]
    code_history_pattern = "6 ? 7*"
    supported_history_operations = ("tail", "range", "search")
    code_inspect_sample = "lab.Gap"
    code_clear_output = "lab.Clear()"

    def test_cursor_counts_code_points(self):
        self.flush_channels()
        reply = self.kc.complete('"𝛑é"; math.Hyp(3, 4)', 14, reply=True, timeout=60)["content"]
        self.assertEqual((reply["matches"], reply["cursor_start"], reply["cursor_end"]), (["Hypot"], 11, 14))


class Welcome(jupyter_kernel_test.IopubWelcomeTests):
    kernel_name = "metrolab"
    support_iopub_welcome = True


if __name__ == "__main__":
    result = unittest.main(exit=False).result
    for test, reason in result.skipped:
        print(f"{test} was skipped: {reason}", file=sys.stderr)
    sys.exit(bool(result.skipped) or not result.testsRun or not result.wasSuccessful())
