// For each write: how it is put to the user, and exactly which input that approval permits.
import {
  type Aim,
  deleteKey,
  type KeyStep,
  modifierBits,
  operations,
  type PointerStep,
  type Target,
} from "../generated/protocol";
import { Refusal } from "../shared/refusal";
import type { Held, Input, Need } from "../shared/runtime-protocol";
import type { Intent } from "../shared/ui-protocol";
import { type Share, webOrigin } from "./shares";

/** One use of a primitive. */
export type Act = Input | { primitive: "navigation"; url: string } | { primitive: "script"; script: string };

interface ElementWrite {
  target: Target;
  need: Need;
  intent(held: Held): Intent;
  permit(aim: Aim): Act;
}

interface TabWrite {
  target?: undefined;
  intent(): Intent;
  permit(): Act;
}

export type Write = (ElementWrite | TabWrite) & {
  /** Whether "Allow for 10 minutes" covers it. */
  allowable: boolean;
};

type Operations = typeof operations;
export type WriteName = {
  [Name in keyof Operations]: Operations[Name]["class"] extends "read" ? never : Name;
}[keyof Operations];

interface Kinds {
  string: string;
  number: number;
  boolean: boolean;
  list: string[];
}
type ValueOf<Param> = Param extends { kind: "list"; enum: readonly (infer Choice)[] }
  ? Choice[]
  : Param extends { enum: readonly (infer Choice)[] }
    ? Choice
    : Param extends { kind: infer Kind extends keyof Kinds }
      ? Kinds[Kind]
      : never;
type ParamsOf<Name extends WriteName, Declared = Operations[Name]["params"]> = {
  [Key in keyof Declared]: Declared[Key] extends { required: true }
    ? ValueOf<Declared[Key]>
    : ValueOf<Declared[Key]> | undefined;
};

const writes: { [Name in WriteName]: (params: ParamsOf<Name>, share: Share) => Write } = {
  click: ({ selector, ref, button, modifiers = [] }) => ({
    allowable: true,
    target: { selector, ref },
    need: { kind: "pointer" },
    intent: ({ element }) => ({ op: "click", element, button, modifiers }),
    permit({ point }) {
      const held = modifiers.reduce((bits, name) => bits | modifierBits[name], 0);
      const step = (action: PointerStep["action"]): PointerStep =>
        action === "move"
          ? { action, ...point, button: "", clicks: 0, modifiers: held }
          : { action, ...point, button, clicks: 1, modifiers: held };
      return { primitive: "pointer", steps: [step("move"), step("press"), step("release")] };
    },
  }),

  fill: ({ selector, ref, value }) => ({
    allowable: true,
    target: { selector, ref },
    need: { kind: "field", text: value },
    intent: ({ element, secret }) => ({
      op: "fill",
      element,
      text: secret ? undefined : value,
      length: [...value].length,
    }),
    permit({ field }) {
      const text = field === "lines" ? value : value.replace(/[\r\n]+$/, "");
      if (field === "picker") return { primitive: "edit", edit: { action: "setValue", value: text } };
      const erase = (action: KeyStep["action"]): KeyStep => ({ action, ...deleteKey, modifiers: 0 });
      const insert: KeyStep = { action: "insert", key: "", code: "", keyCode: 0, text, modifiers: 0 };
      return { primitive: "keyboard", steps: text === "" ? [erase("keydown"), erase("keyup")] : [insert] };
    },
  }),

  navigate({ url }, share) {
    const origin = webOrigin(url);
    if (!origin) throw new Refusal("invalid_argument", "Only http and https addresses can be opened.");
    return {
      allowable: true,
      intent: () => ({
        op: "navigate",
        url: new URL(url).href,
        endsShare: share.accessMode === "manual" && origin !== share.origin,
      }),
      permit: () => ({ primitive: "navigation", url }),
    };
  },

  eval: ({ script }) => ({
    allowable: false,
    intent: () => ({ op: "eval", script }),
    permit: () => ({ primitive: "script", script }),
  }),
};

export function isWrite(op: string): op is WriteName {
  return Object.hasOwn(writes, op);
}

/** The Gateway has checked the parameters too, but the extension takes no Gateway's word. */
export function writeOf(op: WriteName, params: Record<string, unknown>, share: Share): Write {
  const declared: Record<string, { kind: string; required: boolean; enum?: readonly string[] }> = operations[op].params;
  for (const [name, { kind, required, enum: choices }] of Object.entries(declared)) {
    const value = params[name];
    const fits = (item: unknown, type: string): boolean =>
      typeof item === type && (choices?.includes(item as string) ?? true);
    const valid =
      kind === "list" ? Array.isArray(value) && value.every((item) => fits(item, "string")) : fits(value, kind);
    if (value === undefined ? required : !valid)
      throw new Refusal("invalid_argument", `The parameter ${name} is not valid.`);
  }
  return writes[op](params as never, share);
}

/** Whether two acts are the same in every detail, whatever the order of their keys. */
export function sameAct(a: Act, b: Act): boolean {
  const sorted = (_key: string, value: unknown): unknown =>
    value && typeof value === "object" && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([x], [y]) => (x < y ? -1 : 1)))
      : value;
  return JSON.stringify(a, sorted) === JSON.stringify(b, sorted);
}
