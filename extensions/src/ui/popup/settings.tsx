import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { allSites, traits } from "../../shared/traits";
import type { Settings as Chosen } from "../../shared/ui-protocol";
import { type MessageKey, message, phrase } from "../common/i18n";
import { Fold, isGranted, type Props, Setting } from "./parts";

const typingPauseMs = 400;

export function Settings({ state: { settings, cloud }, send }: Props): VNode {
  const { phone, evalPermissions } = traits;
  const change = (change: Partial<Chosen>): void => send({ type: "settings", change });
  /** `needed` is what the browser has to permit before the switch is on. */
  const switchOf = (name: Exclude<keyof Chosen, "label">, needed?: chrome.permissions.Permissions | false) => ({
    on: settings[name],
    async onSwitch(on: boolean, input: HTMLInputElement): Promise<void> {
      // Only the worker knows when all-tabs mode is really on, so that switch waits for it.
      if (name === "allTabs") input.checked = !on;
      change({ [name]: on });
      if (on && needed && !(await isGranted(needed))) change({ [name]: false });
    },
  });
  const heading = (
    <>
      <span>{phrase("settings")}</span>{" "}
      <span id="loosened">
        {loosened(settings).map((key) => (
          <span class="flag">{message(key)}</span>
        ))}
      </span>
    </>
  );
  const autoModeNote = (
    <>
      <span>{phrase(phone ? "phoneAutoModeNote" : "autoModeNote")}</span>{" "}
      <span id="auto-mode-idle" hidden={settings.allowEval || phone}>
        {phrase("autoModeIdle")}
      </span>
    </>
  );
  return (
    <Fold id="settings" name="settings" heading={heading}>
      <Setting
        id="ask-before-write"
        label="askBeforeWrite"
        note={phrase("askBeforeWriteNote")}
        tightens
        hidden={phone}
        {...switchOf("askBeforeWrite")}
      />
      <Setting
        id="allow-eval"
        label="allowEval"
        note={phrase("allowEvalNote")}
        {...switchOf("allowEval", evalPermissions.length > 0 && { permissions: evalPermissions })}
      />
      <Setting
        id="auto-mode"
        label={phone ? "phoneAutoMode" : "autoMode"}
        note={autoModeNote}
        {...switchOf("autoMode")}
      />
      <Setting
        id="all-tabs"
        label="allTabs"
        note={phrase("allTabsNote")}
        hidden={phone || cloud?.service?.isolated === false}
        {...switchOf("allTabs", allSites)}
      />
      <Setting
        id="screenshots"
        label="screenshots"
        note={phrase("screenshotsNote")}
        hidden={!traits.screenshotsNeedAllSites}
        {...switchOf("screenshots", allSites)}
      />
      <Setting
        id="bookmarks"
        label="bookmarks"
        note={phrase("bookmarksNote")}
        hidden={phone}
        {...switchOf("bookmarks", { permissions: ["bookmarks"] })}
      />
      <Setting
        id="reading-list"
        label="readingList"
        note={phrase(phone ? "phoneReadingListNote" : "readingListNote")}
        hidden={!traits.readingList}
        {...switchOf("readingList", !phone && { permissions: ["readingList"] })}
      />
      <Label stored={settings.label} save={(label) => change({ label })} />
    </Fold>
  );
}

function loosened({ askBeforeWrite, allowEval, autoMode, allTabs, bookmarks, readingList }: Chosen): MessageKey[] {
  const flags: MessageKey[] = [];
  if (!askBeforeWrite) flags.push("flagWritesUnasked");
  if (allowEval) flags.push(autoMode ? (traits.phone ? "phoneEvalUnasked" : "flagEvalUnasked") : "flagEvalOn");
  if (allTabs) flags.push("flagAllTabs");
  if (bookmarks) flags.push("bookmarks");
  if (readingList) flags.push("readingList");
  return flags;
}

function Label({ stored, save }: { stored: string; save(label: string): void }): VNode {
  const field = useRef<HTMLInputElement>(null);
  const pause = useRef<ReturnType<typeof setTimeout> | undefined>(undefined);
  const flush = (): void => {
    if (pause.current === undefined) return;
    pause.current = void clearTimeout(pause.current);
    save(field.current?.value.trim() ?? "");
  };
  // A popup can close without a "change" event, so a pause in typing saves too.
  const typed = ({ isTrusted }: Event): void => {
    if (!isTrusted) return;
    clearTimeout(pause.current);
    pause.current = setTimeout(flush, typingPauseMs);
  };
  useLayoutEffect(() => addEventListener("pagehide", flush), []);
  useLayoutEffect(() => {
    if (field.current && document.activeElement !== field.current) field.current.value = stored;
  }, [stored]);
  return (
    <div class="setting">
      <label for="label">{phrase("profileLabel")}</label>
      <p id="label-note" class="quiet">
        {phrase("profileLabelNote")}
      </p>
      <input
        id="label"
        ref={field}
        type="text"
        maxLength={64}
        autocomplete="off"
        spellcheck={false}
        onInput={typed}
        onChange={flush}
        aria-describedby="label-note"
      />
    </div>
  );
}
