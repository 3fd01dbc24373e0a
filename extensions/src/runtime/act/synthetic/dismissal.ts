// Closing popovers and dialogs, by Escape or by a click outside.
import { closest, scopesBelow, within } from "../../dom/tree";
import type { Warn } from "./events";

const pagesOwnLayers = '[role="dialog"], [role="alertdialog"], [role="menu"], [role="listbox"], [aria-expanded="true"]';
const openPopovers = ':popover-open:not([popover="manual"])';

/** In the order of the tree, which for layers that open from one another is the order of the stack. */
function layers(root: Document, selector: string): HTMLElement[] {
  return [root, ...scopesBelow(root, false)].flatMap((scope) => [...scope.querySelectorAll<HTMLElement>(selector)]);
}

function requestClose(dialog: HTMLDialogElement): void {
  if (dialog.requestClose) dialog.requestClose();
  else if (dialog.dispatchEvent(new Event("cancel", { cancelable: true }))) dialog.close();
}

export function dismissTopmost(focused: Element, warn: Warn): void {
  const root = focused.ownerDocument;
  const popover = layers(root, openPopovers).at(-1);
  const dialogs = layers(root, 'dialog:modal, dialog[open]:is([closedby="any"], [closedby="closerequest"])');
  // All but the topmost modal dialog are inert, so that one has the focus.
  const dialog = closest(focused, (each) => dialogs.includes(each as HTMLElement)) ?? dialogs.at(-1);
  if (popover) popover.hidePopover();
  else if (dialog && !dialog.matches('[closedby="none"]')) requestClose(dialog as HTMLDialogElement);
  else if ("CloseWatcher" in window && closest(focused, (each) => each.matches(pagesOwnLayers)))
    warn("The page got the key. If it closes this with a CloseWatcher, which script cannot reach, it is still open.");
}

export function dismissOutside(pressed: Element, released: Element): void {
  // Unlike Escape, every click comes here, so only the scopes around it are searched.
  const scopes = new Set([released.ownerDocument, released.getRootNode() as ParentNode]);
  const open = (selector: string): HTMLElement[] =>
    [...scopes].flatMap((scope) => [...scope.querySelectorAll<HTMLElement>(selector)]);
  const keeps = (popover: Element, element: Element): boolean =>
    closest(element, (each) => {
      const { popoverTargetElement, commandForElement } = each as HTMLButtonElement;
      return each === popover || popoverTargetElement === popover || commandForElement === popover;
    }) !== undefined;
  const popovers = open(openPopovers);
  const kept = popovers.findLastIndex((popover) => keeps(popover, pressed) || keeps(popover, released));
  for (const popover of popovers.slice(kept + 1).reverse()) popover.hidePopover();
}

/** A press on a modal dialog's backdrop hits the dialog, outside its box. */
export function dismissDialogAt(released: Element, x: number, y: number): void {
  const dialog = [...released.ownerDocument.querySelectorAll<HTMLDialogElement>('dialog[open][closedby="any"]')].at(-1);
  if (!dialog) return;
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  const onBackdrop = released === dialog && (x < left || x > right || y < top || y > bottom);
  if (onBackdrop || !within(dialog, released)) requestClose(dialog);
}
