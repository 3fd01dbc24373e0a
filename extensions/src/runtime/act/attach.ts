// Uploads: to a file input, through the button that opens its chooser, or by a drop.

import type { FileInfo } from "../../generated/protocol";
import { move } from "../../shared/input-steps";
import { Refusal } from "../../shared/refusal";
import { isFileInput } from "../dom/fields";
import { innermostAt } from "../dom/geometry";
import { centreOf } from "../dom/rects";
import { isControl } from "../dom/roles";
import { closest, is, isLive, shadowOf, windowOf, within } from "../dom/tree";
import type { Page } from "../page";
import { requireEnabled, requireVisible } from "./action";
import { announceChange, type Change } from "./change";
import { dropFiles, watchPageCalls } from "./input-probe";
import { firePointer } from "./synthetic/pointer-events";

/** A page may fetch something before it opens the chooser. */
const chooserMs = 1500;

/** The files are built from their bytes, so the browser needs no access to the disk and never learns a path. */
export const attach: Change = {
  onControl: true,
  uncovered: (element) => !isFileInput(element),
  check(page, element, { files = [] }) {
    if (isFileInput(element)) requireRoom(page, element, files.length);
    else if (element.matches("input:not([type=button]), textarea:read-only, select"))
      throw new Refusal("file_attach_failed", `${page.mention(element)} is not a file input.`);
    else requireVisible(element);
    requireEnabled(page, element);
  },
  // A button is only pressed: a page that takes a drop anywhere would put the files to another use.
  async approach(page, element, signal) {
    if (isFileInput(element)) return element;
    const isButton = element.matches("button, a, input, [role^=menuitem]");
    const looksPressable = isControl(element)
      ? !element.matches(":read-write")
      : getComputedStyle(element).cursor === "pointer";
    if (!isButton && !looksPressable) return element;
    const input = await chooserOf(element, signal);
    signal.throwIfAborted();
    if (input || (!isButton && isLive(element))) return input ?? element;
    throw new Refusal("file_attach_failed", `${page.mention(element)} was pressed, and opened no file chooser.`);
  },
  apply(page, element, { files = [] }, staged) {
    const list = filesOf(files, staged);
    if (isFileInput(element)) {
      requireRoom(page, element, files.length);
      element.files = list;
      announceChange(element);
    } else if (!dropFiles(dropTarget(element), list)) {
      throw new Refusal(
        "file_attach_failed",
        `${page.mention(element)} opened no file chooser, and did not take the dropped files.`,
      );
    }
    // Pages often empty the input once they have taken its files, so there is nothing to read back.
    return () => ({});
  },
};

function requireRoom(page: Page, input: HTMLInputElement, count: number): void {
  if (count > 1 && !input.multiple)
    throw new Refusal(
      "file_attach_failed",
      `${input.isConnected ? page.mention(input) : "The chooser"} takes only one file.`,
      {
        hint: "Attach them one at a time.",
      },
    );
}

function filesOf(files: FileInfo[], staged: Blob[][]): FileList {
  const transfer = new DataTransfer();
  for (const [index, { name, type, size }] of files.entries()) {
    const file = new File(staged[index] ?? [], name, { type });
    if (file.size !== size)
      throw new Refusal("file_attach_failed", "A file did not arrive whole, so none was attached.", {
        hint: "Try again.",
      });
    transfer.items.add(file);
  }
  return transfer.files;
}

/** Presses the element, and gives the input whose chooser that would have opened. */
async function chooserOf(element: Element, signal: AbortSignal): Promise<HTMLInputElement | undefined> {
  const over = new AbortController();
  const watching = AbortSignal.any([signal, over.signal]);
  const { promise: opened, resolve } = Promise.withResolvers<Element | undefined>();
  const late = setTimeout(resolve, chooserMs);
  try {
    watchPageCalls(element, { chooser: resolve }, watching);
    await press(element, resolve, watching);
    return inputBehind(await opened);
  } finally {
    clearTimeout(late);
    over.abort();
  }
}

/** The press may open a chooser, and do nothing else of the browser's: no form is sent or reset, and no link is followed. */
async function press(element: Element, opened: (input: Element) => void, signal: AbortSignal): Promise<void> {
  const view = windowOf(element);
  const hearClick = (event: Event): void => {
    const clicked = event.composedPath()[0] as Element;
    if (isFileInput(clicked)) opened(clicked);
    if (isFileInput(clicked) || closest(clicked, (each) => each.matches("a[href]"))) event.preventDefault();
  };
  const holdForm = (event: Event): void => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const scope of new Set([view, element.getRootNode()])) {
    scope.addEventListener("click", hearClick, { capture: true, signal });
    for (const type of ["submit", "reset"]) scope.addEventListener(type, holdForm, { capture: true, signal });
  }
  const point = centreOf(element.getBoundingClientRect());
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
    const action = type.endsWith("down") ? "press" : "release";
    await firePointer(type, element, {
      element,
      point,
      step: { ...move(point, 0), action, button: "left", clicks: 1 },
    });
  }
}

/** An input in a closed shadow root is reported as its host. */
function inputBehind(reported: Element | undefined): HTMLInputElement | undefined {
  const input = reported && !is(reported, "input") ? shadowOf(reported)?.querySelector("input[type=file]") : reported;
  return input && isFileInput(input) ? input : undefined;
}

/** A drop goes to what is under the pointer, and bubbles from there. */
function dropTarget(zone: Element): Element {
  const under = innermostAt(zone.ownerDocument, centreOf(zone.getBoundingClientRect()))?.element;
  return under && within(zone, under) ? under : zone;
}
