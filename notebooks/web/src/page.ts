// The script of an exported page. It runs in the head, before any markup of the notebook's has been read.

import { addStyle, element } from "./dom";
import type { Change } from "./frame";
import { Album, type AlbumData, type Drawn, displaced } from "./page-album";
import { PanelView } from "./view";

function mount(place: Element, album: Album, saved: Drawn): void {
  let shown = saved;
  let markup = "";
  const others = element("div");
  const remark = element("p", "remark");
  const view = new PanelView({
    followsPointer: false,
    stops: (control) => album.stops(shown, control),
    send: async (change) => {
      apply(change);
      return { gone: false, reading: "" };
    },
  });

  function apply({ reset, settings = [] }: Change): void {
    let next = reset ? saved : shown;
    const moved = new Set<string>();
    for (const setting of settings) {
      const from = next;
      next = album.move(from, setting);
      for (const { name } of displaced(from, next, setting)) {
        moved.add(name);
      }
    }
    show(next, [...moved]);
  }

  function show(frame: Drawn, moved: string[]): void {
    shown = frame;
    view.show(frame);
    if (frame.markup !== markup) {
      markup = frame.markup;
      others.innerHTML = markup; // As in the rest of the page, the policy keeps it from running or loading anything.
    }
    const fixed = frame.controls.filter((c) => c.min < c.max && album.stops(frame, c).length === 1);
    remark.textContent = [
      `The controls choose among ${album.frames.length} results that were computed beforehand.`,
      fixed.length > 0 && `Fixed: ${fixed.map(({ name }) => name).join(", ")}.`,
      moved.length > 0 && `Also moved, to the nearest that there is: ${moved.join(", ")}.`,
    ]
      .filter(Boolean)
      .join(" ");
  }

  show(saved, []);
  place.replaceChildren(view.node, others, remark);
}

// An image or a form with a name would hide the document's method of that name, unless that is the document's own.
for (const name of ["createElement", "getElementById"] as const) {
  Object.defineProperty(document, name, { value: document[name] });
}
const token = document.currentScript?.dataset.token ?? "";
addStyle();
document.addEventListener("DOMContentLoaded", () => {
  const albums: AlbumData[] = JSON.parse(document.getElementById(token)?.textContent ?? "[]");
  albums.forEach((data, i) => {
    const [place, album] = [document.getElementById(`${token}-${i}`), new Album(data)];
    if (place && album.frames[0]) {
      mount(place, album, album.frames[0]);
    }
  });
});
