"""Validates a notebook file strictly, and prints it as nbformat would save it."""

import json
import sys
import warnings

import nbformat

# For some faults nbformat only warns, and mends them.
warnings.simplefilter("error")
with open(sys.argv[1], encoding="utf-8") as file:
    text = file.read()
nbformat.validate(json.loads(text))
sys.stdout.buffer.write((nbformat.writes(nbformat.reads(text, as_version=4)) + "\n").encode())
