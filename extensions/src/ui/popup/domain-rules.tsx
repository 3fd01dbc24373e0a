import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { faultOf, linesOf } from "../../shared/domain-rules";
import { allSites, traits } from "../../shared/traits";
import { Button } from "../common/button";
import { foreignLine } from "../common/foreign-text";
import { message, phrase } from "../common/i18n";
import { Fold, isGranted, type Props } from "./parts";

const examples = "*.example.test\nhttp://localhost:3000\n/app-\\d+\\.example\\.test/";

/** Rules are typed, then previewed, and only then used. An edit goes back to the first step. */
export function DomainRules({ state: { domainRules, rulesPreview, cloud }, send }: Props): VNode {
  const { lines, active } = domainRules;
  const field = useRef<HTMLTextAreaElement>(null);
  const [first] = useState(lines.join("\n"));
  const [typed, setTyped] = useState(first);
  // A stored rule that has since become too wide shares nothing.
  const [faulty, setFaulty] = useState(lines.find(faultOf));
  const fault = faulty === undefined ? undefined : faultOf(faulty);
  const previewing =
    !active && lines.length > 0 && !lines.some(faultOf) && linesOf(typed).join("\n") === lines.join("\n");

  const edit = (): void => {
    if (active) send({ type: "useRules", on: false });
    setTyped(field.current?.value ?? "");
    setFaulty(undefined);
  };
  const check = (): void => {
    const text = field.current?.value ?? "";
    const wanted = linesOf(text);
    setTyped(text);
    setFaulty(wanted.find(faultOf));
    if (!wanted.some(faultOf)) send({ type: "saveRules", lines: wanted });
  };
  const use = async (): Promise<void> => {
    send({ type: "useRules", on: true });
    if (!(await isGranted(allSites))) send({ type: "useRules", on: false });
  };
  const heading = (
    <>
      <span>{phrase("domainRules")}</span>{" "}
      <span id="rules-flag" class="flag" hidden={!active}>
        {phrase("rulesActive")}
      </span>
    </>
  );
  return (
    <Fold id="rules" name="rules" heading={heading} hidden={traits.phone || cloud?.service?.isolated === false}>
      <p id="rules-note" class="quiet">
        {phrase("rulesNote")}
      </p>
      <textarea
        id="rules-text"
        ref={field}
        rows={3}
        spellcheck={false}
        placeholder={examples}
        defaultValue={first}
        onInput={edit}
        aria-labelledby="rules-toggle"
        aria-describedby="rules-note rules-error"
        aria-invalid={fault !== undefined}
      />
      <p id="rules-error" role="alert">
        {faulty && fault && phrase(fault, <code>{foreignLine(faulty)}</code>)}
      </p>
      <div id="rules-preview" hidden={!previewing}>
        <p id="rules-count" role="status">
          {message("rulesMatches", String(rulesPreview.length))}
        </p>
        <ul id="rules-tabs">
          {rulesPreview.map((url) => (
            <li class="quiet one-line">{foreignLine(url)}</li>
          ))}
        </ul>
      </div>
      <p class="rules-buttons">
        <Button id="rules-check" class="small" label="rulesPreview" onPress={check} hidden={active || previewing} />
        <Button id="rules-use" class="small primary" label="rulesUse" onPress={use} hidden={!previewing} />
        <Button
          id="rules-stop"
          class="small"
          label="rulesStop"
          onPress={() => send({ type: "useRules", on: false })}
          hidden={!active}
        />
      </p>
    </Fold>
  );
}
