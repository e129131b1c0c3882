"""Sends each argument to the metrolab kernel with jupyter_client, and prints
the MIME bundle of each one's value as a JSON list."""

import json
import sys

from jupyter_client.manager import run_kernel

values = []
with run_kernel(kernel_name="metrolab", startup_timeout=120) as client:
    for code in sys.argv[1:]:
        value = {}

        def keep(message):
            if message["msg_type"] == "execute_result":
                value.update(message["content"]["data"])

        reply = client.execute_interactive(code, output_hook=keep, timeout=300)["content"]
        if reply["status"] != "ok":
            sys.exit(f"{code}\nfailed: {reply}")
        values.append(value)
json.dump(values, sys.stdout)
