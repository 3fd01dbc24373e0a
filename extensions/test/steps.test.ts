import assert from "node:assert/strict";
import { test } from "node:test";
import { clicks, drag, isKey, press, withModifiers } from "../src/shared/input-steps";

const [ctrl, shift] = [withModifiers(0, ["ctrl"]), withModifiers(0, ["shift"])];
const down = (name, modifiers) => {
  const { key, code, text, command } = press(name, modifiers)[0];
  return [key, code, text, command];
};

test("a double click moves once, and counts its presses", () => {
  const steps = clicks({ x: 3, y: 4 }, ctrl, "left", 2);
  assert.deepEqual(
    steps.map((step) => `${step.action} ${step.clicks}`),
    ["move 0", "press 1", "release 1", "press 2", "release 2"],
  );
  assert.ok(steps.every(({ x, y, modifiers }) => x === 3 && y === 4 && modifiers === ctrl));
});

test("a drag goes from end to end with the button down, in several moves", () => {
  const [arrive, pressed, ...rest] = drag({ x: 0, y: 80 }, { x: 80, y: 0 }, 0);
  const released = rest.pop();
  assert.deepEqual(
    [arrive.button, pressed.action, pressed.x, released.action, released.x, released.y],
    ["", "press", 0, "release", 80, 0],
  );
  assert.deepEqual(
    rest.map(({ x }) => x),
    [10, 20, 30, 40, 50, 60, 70, 80, 80],
  );
  assert.ok(rest.every(({ action, button, x, y }) => action === "move" && button === "left" && x + y === 80));
});

test("Shift changes the character, and Ctrl makes it a command", () => {
  assert.deepEqual(down("1", shift), ["!", "Digit1", "!", undefined]);
  assert.deepEqual(down("a", ctrl), ["a", "KeyA", "", "selectAll"]);
  assert.deepEqual(down("z", ctrl | shift), ["Z", "KeyZ", "", "redo"]);
  assert.deepEqual(down("a", withModifiers(ctrl, ["alt"])), ["a", "KeyA", "", undefined]);
  assert.deepEqual(down("語", 0), ["語", "", "語", undefined]);
  assert.deepEqual(down("Enter", 0), ["Enter", "Enter", "\r", undefined]);
});

test("a modifier is down in its own keydown, and up in its keyup", () => {
  assert.deepEqual(
    press("Shift", ctrl).map(({ modifiers }) => modifiers),
    [ctrl | shift, ctrl],
  );
});

test("a key is a known name or one character", () => {
  assert.deepEqual(["F5", "😀", "constructor", "ab", "\u0007"].map(isKey), [true, true, false, false, false]);
});
