import type { Edit } from "../../generated/protocol";
import type { Landing } from "../../shared/runtime-protocol";
import type { Page } from "../page";
import type { Patience } from "../until";
import { fieldEvent } from "./synthetic/changes";

/** Tells, once the page has reacted, what a change came to. */
export type ReadBack = (patience: Patience) => Partial<Landing> | Promise<Partial<Landing>>;

/** A change that the runtime makes itself. */
export interface Change {
  /** The element is a form control, for which its label or its web component may stand. */
  onControl?: boolean;
  /** A person would need the pointer for it, so the element must not be covered. */
  uncovered?: boolean;
  check(page: Page, element: Element, edit: Edit): void;
  /** `staged` holds the parts of each file. */
  apply(page: Page, element: Element, edit: Edit, staged: Blob[][]): ReadBack;
}

export function announceChange(field: Element): void {
  for (const type of ["input", "change"] as const) field.dispatchEvent(fieldEvent(field, type));
}
