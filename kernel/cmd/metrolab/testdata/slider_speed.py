"""Times a slider of the registered kernel beside matplotlib, in turns.

Usage: slider_speed.py ROUNDS. Prints the median milliseconds of each as JSON.

Both show a new 256 x 256 field as a heat map with a colour bar, in a PNG of the
same size. The kernel is timed from sending the slider's message to holding the
decoded bytes of the PNG. matplotlib is timed from the data to those bytes, with
no messages: once making its figure, and once reusing it.
"""

import base64
import io
import json
import statistics
import struct
import sys
import time
import uuid

import numpy as np
from jupyter_client.manager import start_new_kernel
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

N = 256
CELL = """
wave := mat.NewDense(256, 256, nil)
for i := range 256 {
	for j := range 256 {
		wave.Set(i, j, math.Sin(9*float64(i*j)/(256*256)))
	}
}
lab.Slider("a", 1, 2, func(a float64) any {
	var scaled mat.Dense
	scaled.Scale(a, wave)
	return fig.HeatMap(&scaled)
})
"""
WAVE = np.sin(9 * np.outer(np.arange(N), np.arange(N)) / N**2)


def size_of(png):
    return struct.unpack(">II", png[16:24])


def until_idle(client, request):
    while True:
        message = client.get_iopub_msg(timeout=60)
        if message["parent_header"].get("msg_id") != request:
            continue
        if message["msg_type"] == "error":
            sys.exit("\n".join(message["content"]["traceback"]))
        if message["content"].get("execution_state") == "idle":
            return
        yield message


def open_slider(client):
    for message in list(until_idle(client, client.execute(CELL))):
        if message["msg_type"] == "display_data" and "metrolab" in message["content"]["metadata"]:
            return message["content"]["metadata"]["metrolab"]["display"]
    sys.exit("the cell made no slider")


def slide(client, slider, a):
    change = {"display": slider, "settings": [{"kind": "slider", "name": "a", "value": a}]}
    request = client.session.msg("comm_open", {"comm_id": str(uuid.uuid4()), "target_name": "metrolab.panel", "data": change})
    client.shell_channel.send(request)
    for message in until_idle(client, request["header"]["msg_id"]):
        if message["msg_type"] == "update_display_data":
            return base64.b64decode(message["content"]["data"]["image/png"])
    sys.exit("the slider changed no picture")


def heat_map(a, size):
    dpi = 192
    figure = Figure(figsize=(size[0] / dpi, size[1] / dpi), dpi=dpi)
    FigureCanvasAgg(figure)
    axes = figure.add_subplot(xlabel="column", ylabel="row")
    image = axes.imshow(a * WAVE, cmap="RdBu_r", vmin=-a, vmax=a, interpolation="nearest")
    figure.colorbar(image)
    return image


def refill(image, a):
    image.set_data(a * WAVE)
    image.set_clim(-a, a)
    return image


def encode(image):
    out = io.BytesIO()
    image.figure.savefig(out, format="png")
    return out.getvalue()


def main(rounds):
    manager, client = start_new_kernel(kernel_name="metrolab")
    try:
        slider = open_slider(client)
        size = size_of(slide(client, slider, 1))
        kept = heat_map(1, size)
        encode(kept)  # loads the fonts
        ways = {
            "slider": lambda a: slide(client, slider, a),
            "matplotlib": lambda a: encode(heat_map(a, size)),
            "reused": lambda a: encode(refill(kept, a)),
        }
        times = {name: [] for name in ways}
        for i in range(rounds):
            for name, way in ways.items():
                start = time.perf_counter()
                png = way(1 + (i + 1) / rounds)
                times[name].append(1000 * (time.perf_counter() - start))
                if size_of(png) != size:
                    sys.exit(f"{name} drew {size_of(png)} pixels, not {size}")
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    json.dump({name: statistics.median(t) for name, t in times.items()}, sys.stdout)


main(int(sys.argv[1]))
