import { type FileInfo, operations } from "../../generated/protocol";
import { Refusal } from "../../shared/refusal";
import type { Held } from "../../shared/runtime-protocol";
import type { Intent, WriteName } from "../../shared/ui-protocol";
import type { Share } from "../shares";
import type { Parts } from "../tickets";
import { editingWrites } from "./editing";
import { inspectingWrites } from "./inspecting";
import { keyboardWrites } from "./keyboard";
import { pageWrites } from "./page";
import { pointerWrites } from "./pointer";
import { recordingWrites } from "./recording";
import type { Context, Write, Writes } from "./write";

const writes: Writes<WriteName> = {
  ...pointerWrites,
  ...editingWrites,
  ...keyboardWrites,
  ...pageWrites,
  ...inspectingWrites,
  ...recordingWrites,
};

export function writeName(op: string): WriteName {
  if (!Object.hasOwn(writes, op)) throw new Refusal("invalid_argument", "That operation is not a write.");
  return op as WriteName;
}

export function contextOf({ profile, platform }: Parts, share: Share, held: number, ahead: boolean): Context {
  return { share, held, ahead, profile, platform: platform() };
}

function isFile({ name, type, size }: FileInfo): boolean {
  return typeof name === "string" && typeof type === "string" && Number.isInteger(size);
}

/** The Gateway has checked the parameters too, but the extension takes no Gateway's word. */
export async function writeOf(op: WriteName, given: Record<string, unknown>, context: Context): Promise<Write> {
  const declared: Record<string, { kind: string; required: boolean; enum?: readonly string[] }> = operations[op].params;
  const params: Record<string, unknown> = {};
  for (const [name, { kind, required, enum: choices }] of Object.entries(declared)) {
    const value = given[name];
    const fits = (item: unknown, type: string): boolean =>
      typeof item === type && (choices?.includes(item as string) ?? true);
    const fitsList = (item: unknown): boolean => (kind === "files" ? isFile(Object(item)) : fits(item, "string"));
    const valid =
      kind === "list" || kind === "files" ? Array.isArray(value) && value.every(fitsList) : fits(value, kind);
    if (value === undefined ? required : !valid)
      throw new Refusal("invalid_argument", `The parameter ${name} is not valid.`);
    params[name] = value;
  }
  return writes[op](params as never, context);
}

/** The whole of what the user is told. */
export function intentOf(op: WriteName, { intent }: Write, held?: Held): Intent {
  const masked = held?.secret && intent.text ? { text: undefined, secretLength: [...intent.text].length } : {};
  return { ...intent, ...masked, op, element: held?.element, to: held?.to };
}

/** Whether two values are the same in every detail, whatever the order of their keys. An empty one is as good as none. */
export function same(a: unknown, b: unknown): boolean {
  const plain = (_key: string, value: unknown): unknown => {
    if (value === "" || (Array.isArray(value) && value.length === 0)) return undefined;
    if (!value || typeof value !== "object" || Array.isArray(value)) return value;
    return Object.fromEntries(Object.entries(value).sort(([x], [y]) => (x < y ? -1 : 1)));
  };
  return JSON.stringify(a, plain) === JSON.stringify(b, plain);
}
