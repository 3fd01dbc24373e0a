import type { ElementLocation, Target } from "../../generated/protocol";
import { viewOf } from "../act/identity";
import { innermostFocus, isFrame } from "../dom/tree";
import type { Page } from "../page";
import { Addresses } from "./addresses";
import { fieldAt } from "./getters";

/** What a flow keeps of a target, or without one of the focus. */
export function locate(page: Page, target: Target): ElementLocation {
  const root = page.documentOf(target);
  const named = page.one(target);
  const element = target.selector === undefined && target.ref === undefined ? innermostFocus(root) : named;
  const field = fieldAt(element);
  // What has the focus inside a frame of another origin cannot be told from here.
  const secret = page.secrets.kindOf(field) !== undefined || isFrame(field);
  const { role, name, row = "" } = viewOf(page, element, {});
  return {
    selector: target.ref === undefined ? undefined : new Addresses(root, page.secrets).of(element),
    shows: [role, name, row],
    secret,
    field: secret ? field.getAttribute("name") || field.id || page.identify(field).name : undefined,
  };
}
