// Keys in a select, a group of radio buttons, a number field and a slider.
import { is, type Scope } from "../../dom/tree";
import { clickByKey } from "./activation";
import { announce, commit, noteEdit } from "./changes";
import type { Modifiers } from "./events";
import { moveFocus } from "./focus";
import { mayEdit } from "./text-editing";

const arrows: Record<string, number> = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 };
const typeAheadMs = 1000;
const typed = new WeakMap<Element, { text: string; at: number }>();

export function radiosWith(radio: HTMLInputElement): HTMLInputElement[] {
  if (radio.name === "") return [radio];
  const all = (radio.getRootNode() as Scope).querySelectorAll<HTMLInputElement>('input[type="radio"]');
  return [...all].filter(({ name, form }) => name === radio.name && form === radio.form);
}

/** Returns false if the key means nothing to the control. */
export async function operate(control: Element, key: string, modifiers: Modifiers): Promise<boolean> {
  if (modifiers.altKey || modifiers.ctrlKey || modifiers.metaKey) return false;
  if (is(control, "select")) return stepOption(control, key);
  if (!is(control, "input")) return false;
  if (control.type === "radio") return stepRadio(control, key, modifiers);
  if (control.type === "range") return stepSlider(control, key);
  return control.type === "number" && stepNumber(control, key);
}

function usableOptions(select: HTMLSelectElement): HTMLOptionElement[] {
  return [...select.options].filter((option) => !option.matches(":disabled, [hidden]"));
}

async function choose(select: HTMLSelectElement, option: HTMLOptionElement | undefined): Promise<void> {
  if (!option || (option.selected && select.selectedOptions.length === 1)) return;
  select.selectedIndex = option.index;
  await announce(select, "input", "change");
}

async function stepOption(select: HTMLSelectElement, key: string): Promise<boolean> {
  const way = arrows[key];
  if (!way && key !== "Home" && key !== "End") return false;
  const options = usableOptions(select);
  const next = options.find(({ index }) => index > select.selectedIndex);
  const previous = options.findLast(({ index }) => index < select.selectedIndex);
  await choose(select, way ? (way > 0 ? next : previous) : options.at(key === "Home" ? 0 : -1));
  return true;
}

/** Chooses the option that begins with what has just been typed. The same letter again goes on to the next. */
export async function typeAhead(select: HTMLSelectElement, character: string): Promise<void> {
  const last = typed.get(select);
  const text = (last && performance.now() - last.at < typeAheadMs ? last.text : "") + character.toLowerCase();
  typed.set(select, { text, at: performance.now() });
  const cycles = new Set(text).size === 1;
  const prefix = cycles ? character.toLowerCase() : text;
  const matches = usableOptions(select).filter(({ label }) => label.trim().toLowerCase().startsWith(prefix));
  await choose(select, matches.find(({ index }) => index >= select.selectedIndex + Number(cycles)) ?? matches[0]);
}

async function stepRadio(radio: HTMLInputElement, key: string, modifiers: Modifiers): Promise<boolean> {
  const way = arrows[key];
  if (!way) return false;
  const group = way > 0 ? radiosWith(radio) : radiosWith(radio).reverse();
  const at = group.indexOf(radio);
  const next = [...group.slice(at + 1), ...group.slice(0, at)].find((each) => moveFocus(each, {}));
  if (next) await clickByKey(next, modifiers);
  return true;
}

async function setNumber(field: HTMLInputElement, set: () => void): Promise<void> {
  const before = field.value;
  noteEdit(field);
  set();
  if (field.value !== before) await announce(field, "input");
  await commit(field);
}

async function stepSlider(slider: HTMLInputElement, key: string): Promise<boolean> {
  const [min, max] = [Number(slider.min || 0), Number(slider.max || 100)];
  const step = slider.step === "any" ? (max - min) / 100 : Number(slider.step) || 1;
  const leap = Math.max(step, (max - min) / 10);
  const right = slider.matches(":dir(rtl)") ? -step : step;
  const span = max - min;
  const by = { ArrowUp: step, ArrowDown: -step, ArrowRight: right, ArrowLeft: -right }[key];
  const far = { PageUp: leap, PageDown: -leap, Home: -span, End: span }[key];
  if (by === undefined && far === undefined) return false;
  await setNumber(slider, () => (slider.valueAsNumber += by ?? far ?? 0));
  return true;
}

async function stepNumber(field: HTMLInputElement, key: string): Promise<boolean> {
  if (field.readOnly || (key !== "ArrowUp" && key !== "ArrowDown")) return false;
  const by = key === "ArrowUp" ? 1 : -1;
  // On a copy, since the page is told the new value first. With step="any", stepUp throws.
  const copy = field.cloneNode() as HTMLInputElement;
  if (copy.step === "any") copy.valueAsNumber = (copy.valueAsNumber || 0) + by;
  else copy.stepUp(by);
  const inRange = !copy.validity.rangeOverflow && !copy.validity.rangeUnderflow;
  if (inRange && copy.value !== field.value && (await mayEdit(field, { inputType: "insertText", data: copy.value })))
    await setNumber(field, () => (field.value = copy.value));
  return true;
}
