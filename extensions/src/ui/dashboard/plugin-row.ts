import { onSwitch } from "../common/controls";
import { create } from "../common/dom";
import { foreignLine } from "../common/foreign-text";
import { message, phrase } from "../common/i18n";
import type { Plugin, PluginChange } from "./operations";
import { facts, flag, rowButton } from "./parts";

/** A shadowed plugin has the name of an earlier one, which any change by that name would go to. */
export type PluginView = Plugin & { shadowed: boolean };

export function pluginRow(plugin: PluginView, change: (verb: PluginChange) => void): HTMLElement {
  const { kind, enabled, version, description, error } = plugin;
  const name = create("strong", "", foreignLine(plugin.name));
  const head = create("p", "line", name, create("span", "quiet one-line", foreignLine(version ?? "")));
  if (!enabled) head.append(flag("pluginOff", "plain"));
  const about = create("div", "about", head, create("p", "", foreignLine(description ?? "")), pluginFacts(plugin));
  if (error) about.append(create("p", "outcome failed", foreignLine(error)));
  const row = create("li", "line", about);
  row.dataset.name = plugin.name;
  if (plugin.shadowed) return row;

  name.id = `plugin:${encodeURIComponent(plugin.name)}`;
  if (kind !== "bundled") {
    const verb = kind === "user" && plugin.source ? "update" : "reload";
    row.append(
      rowButton(verb, verb, name, () => change(verb)),
      rowButton("uninstall", "uninstall danger", name, () => change("uninstall")),
    );
  }
  const toggle = create("input", "");
  Object.assign(toggle, { type: "checkbox", role: "switch", id: `${name.id}:switch`, checked: enabled });
  toggle.ariaLabel = phrase("pluginSwitch", plugin.name).textContent;
  onSwitch(toggle, (on) => {
    // It shows what the Gateway has, and so moves when the change is done.
    toggle.checked = enabled;
    change(on ? "enable" : "disable");
  });
  row.append(toggle);
  return row;
}

function pluginFacts({ author, commands, domains = [], source, path, commit }: Plugin): HTMLElement {
  const authorName = typeof author === "object" && author && "name" in author ? author.name : author;
  const rows = [
    ["pluginAuthor", typeof authorName === "string" ? authorName : ""],
    ["pluginCommands", commands.map(({ name }) => name).join(", ")],
    ["pluginDomains", domains.join(", ")],
    ["pluginSource", source ?? path],
    ["pluginCommit", commit?.slice(0, 12)],
  ] as const;
  return facts(rows.map(([key, value]) => [message(key), value && foreignLine(value)]));
}
