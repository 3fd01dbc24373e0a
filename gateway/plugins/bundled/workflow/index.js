const pastedNothing = /^(masked_text|too_large|approval_|unsupported_)/;

abg.registerCommand("clear-and-paste", async ({ selector, value, stdin }, { tab }) => {
  const text = value ?? stdin;
  // Before the field is cleared, so that a mistake loses nothing.
  if (typeof text !== "string" || text === "") throw new Error("Give the text with --value or --stdin");
  // A secret field does not say.
  const before = await tab.get({ property: "editable-value", selector }).catch(() => undefined);
  const cleared = await tab.clear({ selector });
  const pasted = await tab.paste({ selector, value: text }).catch(async (refusal) => {
    // Clearing an empty field leaves nothing to undo.
    if (before?.value !== "" && pastedNothing.test(refusal.code)) await tab.execCommand({ command: "undo" });
    throw refusal;
  });
  return { ok: true, cleared, pasted };
});

abg.registerCommand("read-wait-click", async ({ selector, readSelector, waitSelector }, { tab }) => {
  const read = await tab.read({ selector: readSelector });
  await tab.wait({ selector: waitSelector ?? selector });
  const clicked = await tab.click({ selector });
  return { ok: true, read, clicked };
});
