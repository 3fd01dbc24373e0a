import type { PathStep } from "../../generated/protocol";
import type { Probed } from "../../shared/predicate-paths";
import type { Share } from "../tabs/shares";
import { DocumentGone, type PageDocument } from "./document";
import { inPageWorld } from "./page-world";

/** Reads variables in the page's own world. The answers are the page's word, and go only to its runtime. */
export async function probeVariables(
  share: Share,
  document: PageDocument,
  frames: number[],
  paths: PathStep[][],
): Promise<Probed[]> {
  const [injection] = await inPageWorld(share, document, probe, frames, paths).catch(() =>
    Promise.reject(new DocumentGone()),
  );
  return Array.isArray(injection?.result) ? injection.result : [];
}

/**
 * Runs in the page, so it can use nothing outside itself. It follows only stored properties of the page's own objects.
 * Cookies, fields and frameworks' props all lie behind a getter or inside one of the browser's objects.
 */
function probe(frames: number[], paths: PathStep[][]): Probed[] {
  const view = frames.reduce<unknown>((outer, index) => (outer as Window)[index], window);
  const follow = (path: PathStep[]): Probed => {
    let value = view;
    let followed = 0;
    for (const { key } of path) {
      if (Object(value) !== value) break;
      const kind = Object.prototype.toString.call(value).slice(8, -1);
      if (followed > 0 && !/^(Object|Array|Function|Module|Error)$/.test(kind)) return { followed, type: "closed" };
      let found: PropertyDescriptor | undefined;
      for (let owner = value; owner && !found; owner = Object.getPrototypeOf(owner)) {
        found = Object.getOwnPropertyDescriptor(owner, key);
      }
      if (found?.get) return { followed, type: "closed" };
      value = found?.value;
      followed++;
    }
    const type = value === null ? "null" : typeof value;
    return { followed, type, text: /^(string|number|bigint|boolean)$/.test(type) ? String(value) : undefined };
  };
  return paths.map(follow);
}
