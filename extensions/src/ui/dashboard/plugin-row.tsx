import type { VNode } from "preact";
import { switched } from "../common/controls";
import { foreignLine } from "../common/foreign-text";
import { message } from "../common/i18n";
import type { Plugin, PluginChange } from "./operations";
import { facts, flag, rowButton } from "./parts";

/** With no `change` it is shadowed: it has the name of an earlier plugin, which any change by that name would go to. */
export function pluginRow(plugin: Plugin, change?: (verb: PluginChange) => void): VNode {
  const { name, kind, enabled, version = "", description = "", error } = plugin;
  const id = `plugin:${encodeURIComponent(name)}`;
  const renew = kind === "user" && plugin.source ? "update" : "reload";
  const toggle = (on: boolean, input: HTMLInputElement): void => {
    // It shows what the Gateway has, and so moves when the change is done.
    input.checked = enabled;
    change?.(on ? "enable" : "disable");
  };
  return (
    <li key={name} class="line" data-name={name}>
      <div class="about">
        <p class="line">
          <strong id={change && id}>{foreignLine(name)}</strong>
          <span class="quiet one-line">{foreignLine(version)}</span>
          {!enabled && flag("pluginOff", "plain")}
        </p>
        <p>{foreignLine(description)}</p>
        {pluginFacts(plugin)}
        {error && <p class="outcome failed">{foreignLine(error)}</p>}
      </div>
      {change &&
        kind !== "bundled" && [
          rowButton(renew, renew, id, () => change(renew)),
          rowButton("uninstall", "uninstall danger", id, () => change("uninstall")),
        ]}
      {change && (
        <input
          id={`${id}:switch`}
          type="checkbox"
          role="switch"
          checked={enabled}
          onClick={switched(toggle)}
          aria-label={message("pluginSwitch", name)}
        />
      )}
    </li>
  );
}

function pluginFacts({ author, commands, domains = [], source, path, commit }: Plugin): VNode {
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
