import type { RuntimeCalls } from "../shared/runtime-protocol";
import type { Holds } from "./act/holds";
import { place } from "./act/placing";
import type { Annotator } from "./annotate/annotator";
import type { Departure } from "./departure";
import { report } from "./inspect/framework";
import { MutationSummary } from "./inspect/mutations";
import { store, storedItems } from "./inspect/storage";
import type { Masking } from "./masking";
import type { Page } from "./page";
import { readingCalls } from "./read/calls";
import { nextTask, type Patience, parsed, until } from "./until";

type Result<Name extends keyof RuntimeCalls> =
  RuntimeCalls[Name]["result"] extends Record<string, never> ? unknown : RuntimeCalls[Name]["result"];

export type Calls = {
  [Name in keyof RuntimeCalls]: (
    args: RuntimeCalls[Name]["args"],
    patience: Patience,
  ) => Result<Name> | Promise<Result<Name>>;
};

/** All that the runtime can be asked. */
export function callsOn(page: Page, holds: Holds, masking: Masking, departure: Departure, annotator: Annotator): Calls {
  // These move the focus and scroll, and lead up to input.
  const unlessAnnotating = <T>(prepare: () => T): T => {
    annotator.refuseWhileOpen();
    return prepare();
  };
  const mutations = new MutationSummary();
  return {
    ...readingCalls(
      page,
      (element) => masking.scrollTo(element),
      () => holds.refuseWhileInFlight(),
    ),
    ...masking.calls,
    framework: ({ kind }) => report(kind),
    stored: ({ kind }) => ({ items: kind ? storedItems(kind) : [] }),
    store: ({ kind, key, value }) => store(kind, key, value),
    mutations: (_args, patience) => mutations.next(patience),
    show: (hold, patience) => unlessAnnotating(() => holds.show(hold, patience)),
    aim: (hold, patience) => unlessAnnotating(() => holds.aim(hold, patience)),
    perform: ({ ticket, input }) => holds.perform(ticket, input),
    peek: (hold, patience) => until(() => holds.peek(hold), { ...patience, deadline: 0 }),
    rehearse: (hold, patience) => unlessAnnotating(() => holds.rehearse(hold, patience)),
    place: (placing, patience) => unlessAnnotating(() => until(() => place(page, placing), patience)),
    stage: ({ ticket, chunk }) => holds.stage(ticket, chunk),
    proceed: ({ ticket }) => holds.proceed(ticket),
    settle: ({ ticket }, patience) => holds.settle(ticket, patience),
    release: ({ ticket }) => holds.release(ticket),
    async annotate(args, patience) {
      // The worker holds input back only until it gives up on this call, so the overlay opens at once or not at all.
      if (args.action !== "start") await parsed(patience);
      return annotator.run(args);
    },
    restoreNotes: (kept) => annotator.restore(kept),
    ping: () => nextTask().then(() => ({ leaving: departure.leaving })),
  };
}
