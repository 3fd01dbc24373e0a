import type { PageCalls } from "../../generated/protocol";
import type { Calls } from "../calls";
import type { Page } from "../page";
import { type Patience, parsed, until } from "../until";
import { wait } from "../wait";
import { read, snapshot } from "./content";
import { get, measure } from "./getters";

/** The calls that a Gateway may make without a ticket. `reveal` scrolls to an element, once no input is on its way. */
export function readingCalls(page: Page, reveal: (element: Element) => void): Pick<Calls, keyof PageCalls> {
  const whenParsed =
    <Args, Value>(call: (page: Page, args: Args) => Value) =>
    async (args: Args, patience: Patience): Promise<Value> => {
      await parsed(patience);
      return until(() => call(page, args), patience);
    };
  return {
    read: whenParsed(read),
    get: whenParsed(get),
    snapshot: whenParsed(snapshot),
    measure: whenParsed((page, target) => measure(page, target, reveal)),
    wait: (args, patience) => wait(page, args, patience),
  };
}
