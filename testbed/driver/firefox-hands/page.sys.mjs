// Runs beside each document, with the browser's privileges.

const { addDebuggerToGlobal } = ChromeUtils.importESModule("resource://gre/modules/jsdebugger.sys.mjs");
if (!globalThis.Debugger) addDebuggerToGlobal(globalThis);

export class HandsChild extends JSWindowActorChild {
  receiveMessage({ name, data }) {
    // As for real input, the page's promises have to run between its listeners, and not only after this message.
    const utils = this.contentWindow.windowUtils;
    const level = utils.microTaskLevel;
    utils.microTaskLevel = 0;
    try {
      return this[name](data);
    } finally {
      utils.microTaskLevel = level;
    }
  }

  // The debugger sees the page's `let` and `const` too, and no CSP stops it.
  async evaluate({ expression }) {
    const inspector = new Debugger();
    const completion = inspector.makeGlobalObjectReference(this.contentWindow).executeInGlobal(expression);
    const plain = (value) => (value?.unsafeDereference ? Cu.waiveXrays(value.unsafeDereference()) : value);
    try {
      if ("throw" in completion) throw plain(completion.throw);
      return { json: JSON.stringify(Cu.waiveXrays(await plain(completion.return))) };
    } catch (thrown) {
      return { thrown: String(thrown) };
    }
  }

  mouse({ type, x, y, buttons }) {
    this.contentWindow.synthesizeMouseEvent(type, x, y, {
      button: 0,
      buttons,
      clickCount: type === "mousemove" ? 0 : 1,
    });
  }

  // Aims and clicks in one task, since Firefox resizes a popup, and so scrolls it, a while after its content changes.
  click({ selector }) {
    const element = this.document.querySelector(selector);
    if (!element) return false;
    const box = element.getBoundingClientRect();
    const point = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    if (!element.contains(this.document.elementFromPoint(point.x, point.y))) return false;
    this.mouse({ type: "mousedown", ...point, buttons: 1 });
    if (this.contentWindow) this.mouse({ type: "mouseup", ...point, buttons: 0 });
    return true;
  }

  key({ key, shift }) {
    const window = this.contentWindow;
    const keyboard = Cc["@mozilla.org/text-input-processor;1"].createInstance(Ci.nsITextInputProcessor);
    keyboard.beginInputTransactionForTests(window);
    const named = (key) => new window.KeyboardEvent("", { key });
    if (shift) keyboard.keydown(named("Shift"), keyboard.KEY_DONT_DISPATCH_MODIFIER_KEY_EVENT);
    const flags = [...key].length === 1 ? keyboard.KEY_FORCE_PRINTABLE_KEY : 0;
    keyboard.keydown(named(key), flags);
    keyboard.keyup(named(key), flags);
  }
}
