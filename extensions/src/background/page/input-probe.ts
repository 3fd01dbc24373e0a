import { abortable } from "../../shared/emitter";
import { inputEvents } from "../../shared/input-probe-protocol";
import type { Share } from "../tabs/shares";
import type { PageDocument } from "./document";
import { inPageWorld } from "./page-world";

const probed = new WeakSet<PageDocument>();

/** Puts the probe in the page's own world, once. It does nothing there until the runtime tells it to watch. */
export async function addInputProbe(share: Share, document: PageDocument, signal: AbortSignal): Promise<void> {
  if (probed.has(document)) return;
  const injection = inPageWorld(share, document, probe, inputEvents);
  // A document that has gone says so at the next call.
  await abortable(
    signal,
    injection.then(
      () => probed.add(document),
      () => {},
    ),
  );
}

/** Runs in the page, so it can use nothing outside itself. */
function probe(events: typeof inputEvents): void {
  type View = Window & typeof globalThis;

  function watch(view: View): void {
    const over = new AbortController();
    const replace = <Self>(owner: Self, name: string, run: (self: Self, own: () => unknown) => unknown): void => {
      const methods = owner as Record<string, ((...args: unknown[]) => unknown) | undefined>;
      const own = methods[name];
      if (!own) return;
      const inherited = !Object.hasOwn(methods, name);
      const ours = function (this: Self, ...args: unknown[]): unknown {
        return over.signal.aborted ? own.apply(this, args) : run(this, () => own.apply(this, args));
      };
      methods[name] = ours;
      over.signal.addEventListener("abort", () => {
        if (methods[name] === ours && inherited) delete methods[name];
        else if (methods[name] === ours) methods[name] = own;
      });
    };
    /** Returns whether the runtime has taken it over. */
    const tell = (type: string, element?: Element): boolean => {
      const init = { cancelable: true, composed: true, relatedTarget: element?.isConnected ? null : element };
      return !(element?.isConnected ? element : view).dispatchEvent(new view.FocusEvent(type, init));
    };

    const inputs = view.HTMLInputElement.prototype;
    replace(inputs, "showPicker", (input, own) => (input.type === "file" && tell(events.chooser, input)) || own());
    // The runtime hears a click on an input that is in the document.
    for (const name of ["click", "dispatchEvent"])
      replace(inputs, name, (input, own) => {
        if (input.type !== "file" || input.isConnected) return own();
        const hear = (click: Event): unknown => tell(events.chooser, input) && click.preventDefault();
        input.addEventListener("click", hear, { once: true, signal: over.signal });
        return own();
      });

    let captor: Element | undefined;
    const elements = view.Element.prototype;
    replace(elements, "setPointerCapture", (element, own) => {
      if (tell(events.capture, element)) captor = element;
      else own();
    });
    replace(elements, "hasPointerCapture", (element, own) => element === captor || own());
    replace(elements, "releasePointerCapture", (element, own) => {
      if (element === captor) captor = undefined;
      return tell(events.release, element) ? undefined : own();
    });
    replace(view, "open", (_view, own) => {
      const opened = own();
      if (!opened && !view.navigator.userActivation?.isActive) tell(events.blocked);
      return opened;
    });

    // A file from script has no entry, and some libraries look at nothing else.
    const items = view.DataTransferItem.prototype;
    const withFile = (item: DataTransferItem, make: (file: File) => object): object | null => {
      const file = item.getAsFile();
      return file && { name: file.name, ...make(file) };
    };
    replace(items, "webkitGetAsEntry", (item) =>
      withFile(item, (file) => ({
        isFile: true,
        isDirectory: false,
        fullPath: `/${file.name}`,
        file: (use: (file: File) => void) => use(file),
      })),
    );
    replace(items, "getAsFileSystemHandle", async (item) =>
      withFile(item, (file) => ({ kind: "file", getFile: async () => file })),
    );

    view.addEventListener(events.drop, (event) => drop(view, event as FocusEvent), {
      capture: true,
      signal: over.signal,
    });
    view.addEventListener(events.stop, () => over.abort(), { once: true });
  }

  function drop(view: View, request: FocusEvent): void {
    const zone = request.composedPath()[0] as Element;
    const dataTransfer = new view.DataTransfer();
    for (const file of (request.relatedTarget as HTMLInputElement).files ?? []) dataTransfer.items.add(file);
    const { x, y, width, height } = zone.getBoundingClientRect();
    const init = { bubbles: true, cancelable: true, composed: true, clientX: x + width / 2, clientY: y + height / 2 };
    const fire = (type: string): boolean => zone.dispatchEvent(new view.DragEvent(type, { ...init, dataTransfer }));
    fire("dragenter");
    if (fire("dragover")) return void fire("dragleave");
    // Many pages cancel every drop, so that a stray file does not take their place. Only one that reads it has taken it.
    for (const name of ["files", "items"] as const) {
      const value = dataTransfer[name];
      const get = (): unknown => {
        request.preventDefault();
        return value;
      };
      Object.defineProperty(dataTransfer, name, { get });
    }
    fire("drop");
  }

  const begin = (event: Event): void => {
    event.stopImmediatePropagation(); // The worker may have added a second probe after a restart.
    watch(((event as FocusEvent).relatedTarget as Element).ownerDocument.defaultView as View);
  };
  window.addEventListener(events.watch, begin, true);
}
