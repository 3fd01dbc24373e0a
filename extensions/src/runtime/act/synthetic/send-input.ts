// Input from script, for a browser or a tab that has no trusted input. A browser gives untrusted events no default
// action, a click's apart, so each is followed here by what the browser would have done.
//
// In Firefox a page cannot see what a content script adds to an object, so events get all they have from their
// constructors, and those are the target's own window's.
import type { Input } from "../../../shared/input";
import { nextFrame, nextIdle, nextTask } from "../../until";
import { followPointer } from "../hover-rules";
import { watchPageCalls } from "../input-probe";
import type { Warn } from "./events";
import { Keyboard } from "./keyboard";
import { Mouse } from "./mouse";

export { isOwnEvent } from "./events";

const restFrames = 3;

// What is hovered, and what is held down, outlasts a command.
const mouse = new Mouse();
const keyboard = new Keyboard();

/** Gives no more steps once `signal` is aborted, since nothing would check where they land. */
export async function sendInput(
  input: Exclude<Input, { primitive: "edit" }>,
  near: Element,
  signal: AbortSignal,
  warn: Warn,
): Promise<void> {
  const hovers = input.steps.every(({ action }) => action === "move") && !mouse.isDragging;
  if (input.primitive === "pointer" && !hovers) {
    const blocked = (): void =>
      warn("The page tried to open a window, which the browser allows only for a person's own input.");
    watchPageCalls(
      near,
      { capture: (element) => mouse.capture(element), release: () => mouse.capture(undefined), blocked },
      signal,
    );
  }
  for (const [i, step] of input.steps.entries()) {
    // Drag libraries follow the pointer once a frame.
    const drags = mouse.isDragging && !document.hidden;
    if (i > 0) await (drags ? nextFrame() : nextTask());
    // They need some more to find what is under it, and a person rests before letting go.
    if (drags && step.action === "release") {
      for (let frame = 0; frame < restFrames; frame++) await nextFrame();
      await nextIdle();
    }
    if (signal.aborted) return mouse.abandon();
    await ("key" in step ? keyboard.take(step, warn) : mouse.take(step, warn));
  }
  if (input.primitive === "pointer" && mouse.over && !followPointer(mouse.over, hovers) && hovers)
    warn("The page got the pointer's events, but the :hover rules in style sheets of other origins do not apply.");
}
