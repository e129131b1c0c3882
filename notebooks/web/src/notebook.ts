// What ties the outputs of an open notebook to its kernel.

import type { ICellModel, ICodeCellModel } from "@jupyterlab/cells";
import type { NotebookPanel } from "@jupyterlab/notebook";
import type { IOutputModel } from "@jupyterlab/rendermime";
import type { Kernel, KernelMessage } from "@jupyterlab/services";
import type { JSONObject } from "@lumino/coreutils";
import { type Answer, type Change, type Link, readAnswer, readFrame, readLink, type State, text } from "./frame";

const TARGET = "metrolab.panel";
const WIDGET_VIEW = "application/vnd.jupyter.widget-view+json";
/** The texts beside our standard widgets, in this version and in 0.1. */
const WIDGET_TEXT = /^(Run this cell in JupyterLab to move its controls|Controls: .*\(run this cell in JupyterLab)/;

export const GONE: Answer = { gone: true, reading: "" };

type Request = (Change & Link) | { cell: string; states: State[]; live: string[] };

function outputsOf(cell: ICellModel): IOutputModel[] {
  if (cell.type !== "code") {
    return [];
  }
  const { outputs } = cell as ICodeCellModel;
  return Array.from({ length: outputs.length }, (_, i) => outputs.get(i));
}

export function outputsIn(notebook: NotebookPanel): IOutputModel[] {
  return [...(notebook.model?.cells ?? [])].flatMap(outputsOf);
}

/** Returns the notebook's kernel if it is ours. A program that finds kernels may have given it another name. */
function kernelOf({ sessionContext }: NotebookPanel): Kernel.IKernelConnection | null {
  const kernel = sessionContext.session?.kernel;
  if (!kernel || kernel.isDisposed || kernel.status === "dead") {
    return null;
  }
  const command = sessionContext.specsManager.specs?.kernelspecs[kernel.name]?.argv ?? [];
  return [kernel.name, ...command].some((word) => word.includes("metrolab")) ? kernel : null;
}

/** Sends a request, and answers when the kernel is idle again, by which time any new frame has arrived. */
export async function ask(notebook: NotebookPanel, request: Request): Promise<Answer> {
  let answer = GONE;
  try {
    const comm = kernelOf(notebook)?.createComm(TARGET);
    if (comm) {
      comm.onClose = (message) => {
        answer = readAnswer(message.content.data);
      };
      await comm.open(request as object as JSONObject).done;
    }
  } catch {
    return GONE; // The kernel has been restarted or shut down.
  }
  return answer;
}

/** The states with which cells were last run. They outlast a run that fails, is interrupted or is skipped. */
const lastStates = new WeakMap<ICellModel, State[]>();

/** Tells the kernel, before a cell runs, that its panels need no widgets and where they start. */
export function prepare(notebook: NotebookPanel, cell: ICellModel): void {
  const outputs = outputsOf(cell);
  const shown = outputs.flatMap((output) => readFrame(output.data, output.metadata)?.state ?? []);
  const replaced = ({ place }: State) =>
    shown.some((s) => s.place.first === place.first && s.place.repeat === place.repeat);
  const states = [...shown, ...(lastStates.get(cell) ?? []).filter((state) => !replaced(state))];
  lastStates.set(cell, states);
  const live = outputs.flatMap((output) => readLink(output.metadata)?.display ?? []);
  void ask(notebook, { cell: cell.sharedModel.getId(), states, live });
}

/** Leaves a cell with only the states that its outputs hold. */
export function forget(cell: ICellModel): void {
  lastStates.delete(cell);
}

/** Parts the outputs of a cell from the kernel, if they are copies. They would move with their originals. */
export function unlinkCopies(notebook: NotebookPanel, cell: ICellModel): void {
  for (const output of cell.isDisposed ? [] : outputsOf(cell)) {
    const link = readLink(output.metadata);
    if (
      link &&
      outputsIn(notebook).some((other) => other !== output && readLink(other.metadata)?.display === link.display)
    ) {
      const { metrolab: _, ...metadata } = output.metadata;
      output.setData({ metadata });
    }
  }
}

/**
 * Writes an update of a display into the outputs that name it. JupyterLab does so itself only
 * until the page is reloaded or the cell is moved.
 */
export function follow(notebook: NotebookPanel, message: KernelMessage.IMessage): void {
  if (message.header.msg_type !== "update_display_data") {
    return;
  }
  const { data, metadata } = (message as KernelMessage.IUpdateDisplayDataMsg).content;
  const link = readLink(metadata);
  for (const output of link ? outputsIn(notebook) : []) {
    const own = readLink(output.metadata);
    if (!own || own.display !== link?.display) {
      continue;
    }
    // A display with no serial is compared by its forms, which are strings.
    const held = output.data;
    if (own.serial ? own.serial !== link.serial : Object.entries(data).some(([mime, form]) => held[mime] !== form)) {
      output.setData({ data: data as JSONObject, metadata: metadata as JSONObject });
    }
  }
}

/** Lets the text of our saved widgets show. Their models have ended, and JupyterLab would show an error instead. */
export function retireWidgets(notebook: NotebookPanel): void {
  const { model } = notebook.context;
  const { dirty } = model;
  for (const output of outputsIn(notebook)) {
    const { [WIDGET_VIEW]: view, ...data } = output.data;
    if (view && WIDGET_TEXT.test(text(data["text/plain"]))) {
      output.setData({ data });
    }
  }
  model.dirty = dirty;
}
