// Runs in the page's own world, so that its functions go on working there whatever becomes of the extension.
import { consoleLevels, dialogTypes, hookEvents, type Report } from "./hooks-protocol";

function standIn(report: Report): void {
  const { apply } = Reflect;
  const tell: Report = (name, args) => {
    try {
      report(name, args);
    } catch {} // The extension has been unloaded.
  };
  const wrap = (owner: object, name: string, asks: boolean): void => {
    const original: unknown = Reflect.get(owner, name);
    if (typeof original !== "function") return;
    const wrapped = (...args: unknown[]): unknown => {
      tell(name, args);
      try {
        return apply(original, owner, args);
      } finally {
        if (asks) tell("answered", []);
      }
    };
    Reflect.set(owner, name, wrapped);
    const restore = (): unknown => Reflect.get(owner, name) === wrapped && Reflect.set(owner, name, original);
    addEventListener(hookEvents.end, restore, { once: true });
  };
  for (const name of Object.keys(consoleLevels)) wrap(console, name, false);
  for (const name of dialogTypes) wrap(window, name, true);
}

function take(offer: Event): void {
  offer.preventDefault();
  offer.stopImmediatePropagation();
  standIn((offer as CustomEvent<Report>).detail);
}

// Either script may start first. Hooks that have their stand-ins already make no offer.
addEventListener(hookEvents.offer, take, { once: true });
dispatchEvent(new Event(hookEvents.ask));
setTimeout(() => removeEventListener(hookEvents.offer, take));
