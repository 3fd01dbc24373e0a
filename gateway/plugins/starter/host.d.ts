/** The host API of abg's plugins. A plugin has nothing else: no files, network, processes, modules or timers. */
declare const abg: {
  readonly version: string;
  readonly plugin: Abg.Identity;
  /** Writes a line to the Gateway's log. */
  log(message: unknown): void;
  /** The result, or what its promise gives, is printed as JSON. */
  registerCommand(name: string, handler: (args: Abg.Data, context: Abg.Context) => unknown): void;
  /** With `markdown` in its name, it turns the HTML of the manifest's `domains` into Markdown. "" declines. */
  registerTransform(name: string, transform: (text: string) => string): void;
  /** Names the element that holds the content on the manifest's `domains`. `read` takes the first that it finds. */
  registerContent(selector: string): void;
};

declare namespace Abg {
  // biome-ignore lint/suspicious/noExplicitAny: its keys are those of the command's JSON.
  type Data = Record<string, any>;

  interface Identity {
    readonly name: string;
    readonly version?: string;
  }

  interface Context {
    readonly plugin: Identity;
    /** Missing when the command has no tab. */
    readonly tabId?: number;
    /** Each call is approved and logged like the command of that name. A file comes back as `dataUrl`. */
    readonly tab: Tab;
  }

  /** What a tab call is rejected with. Left uncaught, it fails the command with the same code. */
  interface Failure extends Error {
    code: string;
    hint: string;
    reason?: string;
    candidates?: Data[];
  }
}
