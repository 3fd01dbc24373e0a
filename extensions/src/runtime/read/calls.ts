import type { PageCalls } from "../../generated/protocol";
import type { Calls } from "../calls";
import { calm } from "../calm";
import { standingStill } from "../dom/tree";
import type { Page } from "../page";
import { type Patience, parsed, until } from "../until";
import { locateFrame, wait } from "../wait";
import { describe, labels } from "./clickables";
import { read, snapshot } from "./content";
import { draft } from "./draft";
import { find } from "./find";
import { get, measure } from "./getters";
import { locate } from "./locate";
import { table } from "./table";

/** The calls that a Gateway may make without a ticket. `reveal` scrolls to an element, once no input is on its way. */
export function readingCalls(
  page: Page,
  reveal: (element: Element | null) => void,
): Pick<Calls, Exclude<keyof PageCalls, "framework" | "annotate">> {
  const whenParsed =
    <Args, Value>(call: (page: Page, args: Args) => Value) =>
    async (args: Args, patience: Patience): Promise<Value> => {
      await parsed(patience);
      return until(() => standingStill(() => call(page, args)), patience);
    };
  return {
    read: whenParsed(read),
    get: whenParsed(get),
    snapshot: whenParsed(snapshot),
    measure: whenParsed((page, target) => measure(page, target, reveal)),
    find: whenParsed(find),
    describe: whenParsed(describe),
    labels: whenParsed(labels),
    table: whenParsed(table),
    draft: whenParsed(draft),
    calm: (target, patience) => calm(page, target, patience),
    locate: (target) => locate(page, target),
    locateFrame: (target) => locateFrame(page, target),
    wait: (args, patience) => wait(page, args, patience),
  };
}
