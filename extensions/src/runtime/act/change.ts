import type { Edit } from "../../shared/input";
import type { InputOutcome } from "../../shared/runtime-protocol";
import type { Page } from "../page";
import type { TimeLimit } from "../until";
import { fieldEvent } from "./synthetic/changes";

/** Tells, once the page has reacted, what a change came to. */
export type ReadBack = (limit: TimeLimit) => Partial<InputOutcome> | Promise<Partial<InputOutcome>>;

/** A change that the runtime makes itself. */
export interface Change {
  /** The element is a form control, for which its label or its web component may stand. */
  onControl?: boolean;
  /** A person would need the pointer for it, so the element must not be covered. */
  uncovered?(element: Element): boolean;
  check(page: Page, element: Element, edit: Edit): void;
  /** Finds the element to apply it to, if that is another. Until then the write has not landed. */
  approach?(page: Page, element: Element, signal: AbortSignal): Promise<Element>;
  /** `staged` holds the parts of each file. */
  apply(page: Page, element: Element, edit: Edit, staged: Blob[][]): ReadBack;
}

export function announceChange(field: Element): void {
  for (const type of ["input", "change"] as const) field.dispatchEvent(fieldEvent(field, type));
}
