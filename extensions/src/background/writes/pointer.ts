import type { Target } from "../../generated/protocol";
import type { Spot } from "../../shared/runtime-protocol";
import { editOf } from "./editing";
import { clicks, drag, move, withModifiers } from "./steps";
import type { ParamsOf, Write, Writes } from "./write";

/** An element or a point, never both: the user is shown only one. */
function spotOf({ selector, ref, frame }: Target, x?: number, y?: number): Spot {
  return x === undefined || y === undefined ? { selector, ref, frame } : { point: { x, y } };
}

function clicking(
  spot: Spot,
  button: ParamsOf<"click">["button"],
  modifiers: number,
  times: number,
  checked?: boolean,
): Write {
  return {
    allowable: true,
    spot,
    need: { kind: "click", clicks: times, checked },
    intent: { button, modifiers },
    permit: ({ point }) => ({ primitive: "pointer", steps: clicks(point, modifiers, button, times) }),
  };
}

export const pointerWrites: Writes<"click" | "dblclick" | "check" | "uncheck" | "hover" | "scroll" | "drag"> = {
  click: (params, { held }) =>
    clicking(spotOf(params, params.x, params.y), params.button, withModifiers(held, params.modifiers), 1),
  dblclick: (params, { held }) => clicking(spotOf(params), "left", withModifiers(held, params.modifiers), 2),
  check: (params, { held }) => clicking(spotOf(params), "left", held, 1, true),
  uncheck: (params, { held }) => clicking(spotOf(params), "left", held, 1, false),

  hover: (params, { held }) => ({
    allowable: true,
    spot: spotOf(params),
    need: { kind: "hover" },
    intent: { modifiers: held },
    permit: ({ point }) => ({ primitive: "pointer", steps: [move(point, held)] }),
  }),

  scroll(params, { held }) {
    const by = { x: params.dx ?? 0, y: params.dy ?? 0 };
    if (params.selector ?? params.ref ?? params.frame) return editOf(params, { action: "scrollBy", by }, { by });
    return {
      allowable: true,
      spot: spotOf({}, params.atX, params.atY),
      need: { kind: "wheel" },
      intent: { by, modifiers: held },
      permit: ({ point }) => ({ primitive: "pointer", steps: [{ ...move(point, held), action: "wheel", by }] }),
    };
  },

  drag({ frame, ...ends }, { held }) {
    const inFrame = frame !== undefined;
    const end = (selector?: string, ref?: string, x?: number, y?: number): Spot =>
      spotOf({ selector, ref, frame }, inFrame ? undefined : x, y);
    return {
      allowable: true,
      spot: end(ends.fromSelector, ends.fromRef, ends.fromX, ends.fromY),
      need: { kind: "drag", to: end(ends.toSelector, ends.toRef, ends.toX, ends.toY) },
      intent: { modifiers: held },
      permit: ({ point, to = point }) => ({ primitive: "pointer", steps: drag(point, to, held) }),
    };
  },
};
