import type { Core } from "../../src/background/core";
import type { Job } from "../../src/background/job";
import type { CdpCommand, Effects, KeyStep, PointerStep } from "../../src/generated/protocol";
import type { Input } from "../../src/shared/runtime-protocol";
import { type Debugger, notRelayed } from "./debugger";

const pointerActions = new Map<unknown, PointerStep["action"]>([
  ["mouseMoved", "move"],
  ["mousePressed", "press"],
  ["mouseReleased", "release"],
  ["mouseWheel", "wheel"],
]);
const keyActions = new Map<unknown, KeyStep["action"]>([
  ["keyDown", "keydown"],
  ["keyUp", "keyup"],
]);

/** Relays input commands, if they are exactly the input that the ticket permits. */
export function relayInput(job: Job, commands: CdpCommand[], { input }: Core, cdp: Debugger): Promise<Effects> {
  // Pipelined: awaited one by one, each would wait for a frame.
  const send = (from: number, to: number): Promise<unknown> =>
    Promise.all(commands.slice(from, to).map(({ method, params }) => cdp.send(job.share, method, complete(params))));
  return input.run(job, inputOf(commands), send);
}

/** cdproto leaves out a distance of zero, which the browser insists on. */
function complete(params: unknown): object {
  const given = params as { type?: string };
  return given.type === "mouseWheel" ? { deltaX: 0, deltaY: 0, ...given } : given;
}

function inputOf(commands: CdpCommand[]): Input {
  return commands[0]?.method === "Input.dispatchMouseEvent"
    ? { primitive: "pointer", steps: commands.map(pointerStep) }
    : { primitive: "keyboard", steps: commands.map(keyStep) };
}

// Every parameter is either compared with the ticket or refused.

function pointerStep({ method, params }: CdpCommand): PointerStep {
  const {
    type,
    x,
    y,
    button = "",
    clickCount = 0,
    modifiers = 0,
    deltaX = 0,
    deltaY = 0,
    ...others
  } = params as Record<string, unknown>;
  const action = pointerActions.get(type);
  if (method !== "Input.dispatchMouseEvent" || !action || Object.keys(others).length > 0) throw notRelayed();
  const by = deltaX === 0 && deltaY === 0 ? undefined : { x: deltaX, y: deltaY };
  return { action, x, y, button, clicks: clickCount, modifiers, by } as PointerStep;
}

function keyStep({ method, params }: CdpCommand): KeyStep {
  const {
    type,
    key = "",
    code = "",
    windowsVirtualKeyCode = 0,
    text = "",
    modifiers = 0,
    commands = [],
    ...others
  } = params as Record<string, unknown>;
  const action = method === "Input.insertText" ? "insert" : method === "Input.dispatchKeyEvent" && keyActions.get(type);
  if (!action || Object.keys(others).length > 0 || !Array.isArray(commands) || commands.length > 1) throw notRelayed();
  return { action, key, code, keyCode: windowsVirtualKeyCode, text, modifiers, command: commands[0] } as KeyStep;
}
