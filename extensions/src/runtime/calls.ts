import type { RuntimeCalls } from "../shared/runtime-protocol";
import type { Holds } from "./act/holds";
import type { Page } from "./page";
import { maskSecrets } from "./paint";
import { readingCalls } from "./read/calls";
import type { Patience } from "./until";

type Result<Name extends keyof RuntimeCalls> =
  RuntimeCalls[Name]["result"] extends Record<string, never> ? unknown : RuntimeCalls[Name]["result"];

export type Calls = {
  [Name in keyof RuntimeCalls]: (
    args: RuntimeCalls[Name]["args"],
    patience: Patience,
  ) => Result<Name> | Promise<Result<Name>>;
};

/** All that the runtime can be asked. `masks` holds the undoing of each capture's masks. */
export function callsOn(page: Page, holds: Holds, masks: Map<string, () => void>): Calls {
  const reveal = (element: Element): void => {
    holds.refuseWhileInFlight();
    element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  };
  return {
    ...readingCalls(page, reveal),
    show: (hold, patience) => holds.show(hold, patience),
    aim: (hold, patience) => holds.aim(hold, patience),
    perform: ({ ticket, input }) => holds.perform(ticket, input),
    settle: ({ ticket }) => holds.settle(ticket),
    release: ({ ticket }) => holds.release(ticket),
    mask: ({ capture }) => void masks.set(capture, maskSecrets(page.secrets)),
    unmask: ({ capture }) => {
      masks.get(capture)?.();
      masks.delete(capture);
    },
    ping: () => {},
  };
}
