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
