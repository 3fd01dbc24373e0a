import type { Journey } from "../../generated/protocol";
import { Refusal } from "../../shared/refusal";
import { covers, type Share, webOrigin } from "../shares";
import type { Context, Write, Writes } from "./write";

/** An entry of the history whose address is not known may be on another origin. */
function travelling(share: Share, journey: Journey, url?: string): Write {
  return {
    allowable: url === undefined ? !journey.steps : webOrigin(url) === share.origin,
    intent: { url, endsShare: url !== undefined && !covers(share, webOrigin(url)) },
    act: { primitive: "navigation", journey },
  };
}

async function throughHistory(steps: number, { share, platform, ahead }: Context): Promise<Write> {
  // Where a later step leads is judged when its turn comes.
  if (ahead) return { ...travelling(share, { steps }), allowable: true };
  return travelling(share, { steps }, (await platform.history(share, steps)).url);
}

export const pageWrites: Writes<"navigate" | "back" | "forward" | "reload" | "dialog" | "eval"> = {
  navigate({ url }, { share }) {
    if (!webOrigin(url)) throw new Refusal("invalid_argument", "Only http and https addresses can be opened.");
    return travelling(share, { url }, new URL(url).href);
  },
  back: (_params, context) => throughHistory(-1, context),
  forward: (_params, context) => throughHistory(1, context),
  reload: (_params, { share }) => travelling(share, {}),

  dialog({ dismiss, promptValue }, { share, ahead }) {
    const open = ahead ? undefined : share.dialog;
    if (!ahead && !open) throw new Refusal("no_dialog_pending", "No dialog is open.");
    if (open && open.type !== "prompt" && promptValue !== undefined)
      throw new Refusal("invalid_argument", `The open dialog is a ${open.type}, which takes no text.`, {
        hint: "Use --accept or --dismiss.",
      });
    return {
      allowable: false,
      intent: { dialog: { type: open?.type, ...open?.forUser, accept: !dismiss }, text: promptValue },
      check() {
        if (share.dialog !== open) throw new Refusal("target_changed", "That dialog has been answered meanwhile.");
      },
      act: { primitive: "dialog", accept: !dismiss, text: promptValue ?? "" },
    };
  },

  eval: ({ script }) => ({
    allowable: false,
    intent: { text: script },
    act: { primitive: "script", script },
  }),
};
