// Turns CDP's console events into a line of text each.
import type { Level, Message } from "../../src/generated/protocol";
import { cut, longestMessage } from "../../src/shared/cut";

interface Preview {
  subtype?: string;
  description?: string;
  overflow: boolean;
  properties: { name: string; type: string; value?: string }[];
}

interface RemoteObject {
  type: string;
  subtype?: string;
  value?: unknown;
  unserializableValue?: string;
  description?: string;
  preview?: Preview;
}

interface Place {
  url?: string;
  lineNumber?: number;
  columnNumber?: number;
}

export interface ConsoleCall {
  type: string;
  args: RemoteObject[];
  executionContextId: number;
  timestamp: number;
  stackTrace?: { callFrames: Place[] };
}

export interface Thrown {
  timestamp: number;
  exceptionDetails: Place & { text: string; exception?: RemoteObject; executionContextId?: number };
}

export interface LogEntry extends Place {
  source: string;
  level: string;
  text: string;
  timestamp: number;
  networkRequestId?: string;
}

const levels: Record<string, Level> = {
  debug: "debug",
  verbose: "debug",
  info: "info",
  warning: "warn",
  error: "error",
  assert: "error",
};

export function ofCall({ type, args, stackTrace }: ConsoleCall): Message {
  const [first, ...rest] = args;
  const template = first?.type === "string" ? String(first.value) : undefined;
  const head = template?.replace(/%[sdifoOc]/g, (slot) => {
    const filling = rest.shift();
    return !filling ? slot : slot === "%c" ? "" : show(filling);
  });
  const parts = head === undefined ? args.map(show) : [head, ...rest.map(show)];
  return message(type, parts.join(" "), stackTrace?.callFrames[0]);
}

export function ofThrown({ exceptionDetails: details }: Thrown): Message {
  return {
    ...message("error", `${details.text} ${details.exception ? show(details.exception) : ""}`, details),
    uncaught: true,
  };
}

export function ofLogEntry(entry: LogEntry): Message {
  return message(entry.level, entry.text, entry);
}

function message(level: string, text: string, { url, lineNumber, columnNumber }: Place = {}): Message {
  const place = [lineNumber, columnNumber].flatMap((number) => (number === undefined ? [] : number + 1));
  return {
    level: levels[level] ?? "log",
    text: cut(text, longestMessage),
    source: url ? [cut(url, 2000), ...place].join(":") : undefined,
  };
}

function show({ type, subtype, value, unserializableValue, description, preview }: RemoteObject): string {
  if (!preview || !(subtype === undefined || subtype === "array") || type !== "object")
    return description ?? unserializableValue ?? String(value);
  const isArray = subtype === "array";
  const items = preview.properties.map(({ name, type, value = "" }) => {
    const shown = type === "string" ? JSON.stringify(value) : type === "function" ? "ƒ" : value;
    return isArray && /^\d+$/.test(name) ? shown : `${name}: ${shown}`;
  });
  const inside = [...items, ...(preview.overflow ? ["…"] : [])].join(", ");
  return isArray ? `[${inside}]` : `${description === "Object" ? "" : `${description} `}{${inside}}`;
}
