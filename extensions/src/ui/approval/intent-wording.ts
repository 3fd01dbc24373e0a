import type { Intent } from "../../shared/ui-protocol";
import { foreignLine, foreignOrigin } from "../common/foreign-text";
import { type MessageKey, phrase } from "../common/i18n";
import type { Description } from "./description";
import { describeElement } from "./element-wording";

type IntentOf<Op extends Intent["op"]> = Extract<Intent, { op: Op }>;

const clickSummaries: Record<IntentOf<"click">["button"], MessageKey> = {
  left: "summaryClick",
  right: "summaryRightClick",
  middle: "summaryMiddleClick",
};

const modifierNames = new Map([
  ["alt", "Alt"],
  ["cmd", "Cmd"],
  ["control", "Ctrl"],
  ["ctrl", "Ctrl"],
  ["meta", "Meta"],
  ["shift", "Shift"],
]);

export function describe(intent: Intent): Description {
  switch (intent.op) {
    case "click":
      return describeClick(intent);
    case "fill":
      return describeFill(intent);
    case "navigate":
      return describeNavigate(intent);
    case "eval":
      return describeEval(intent);
  }
}

function describeClick({ element, button, modifiers }: IntentOf<"click">): Description {
  const { target, warnings, facts } = describeElement(element);
  return { summary: withModifiers(phrase(clickSummaries[button], target), modifiers), warnings, facts };
}

function describeFill({ element, text, length }: IntentOf<"fill">): Description {
  const { target, warnings, facts } = describeElement(element);
  const summary = phrase("summaryFill", target);
  if (text === "" || (text === undefined && length === 0)) {
    return { summary, warnings: [...warnings, phrase("warningEmptiesField")], facts };
  }
  const label = "payloadText";
  return {
    summary,
    warnings,
    payload: text === undefined ? { kind: "secret", label, length } : { kind: "text", label, text },
    facts,
  };
}

function describeNavigate({ url, endsShare }: IntentOf<"navigate">): Description {
  // Spelled out because an address can hide its real host behind "user@".
  const destination = URL.parse(url)?.origin ?? "null";
  const leaving =
    destination === "null" ? phrase("warningEndsShare") : phrase("warningEndsShareAt", foreignOrigin(destination));
  return {
    summary: phrase("summaryNavigate"),
    warnings: endsShare ? [leaving] : [],
    payload: { kind: "code", label: "payloadUrl", text: url },
  };
}

function describeEval({ script }: IntentOf<"eval">): Description {
  return {
    summary: phrase("summaryEval"),
    warnings: [phrase("warningEval")],
    payload: { kind: "code", label: "payloadScript", text: script },
  };
}

function withModifiers(action: Node, modifiers: string[]): Node {
  if (modifiers.length === 0) return action;
  const keys = modifiers.map((modifier) => modifierNames.get(modifier.toLowerCase()) ?? modifier);
  return phrase("summaryWithModifiers", action, foreignLine(keys.join("+")));
}
