/** The config.json that `abg setup` or `abg launch` wrote beside the manifest. A packaged extension has none. */
export interface Config {
  port?: number;
  key?: string;
  sandbox?: { run: string; profile: string; allowEval: boolean };
}

export async function loadConfig(): Promise<Config> {
  try {
    return await (await fetch(chrome.runtime.getURL("config.json"))).json();
  } catch {
    return {};
  }
}
