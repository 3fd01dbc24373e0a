abg.registerCommand("clear-and-paste", async ({ selector, value, stdin }, { tab }) => {
  const text = value ?? stdin;
  // Before the field is cleared, so that a mistake loses nothing.
  if (typeof text !== "string" || text === "") throw new Error("Give the text with --value or --stdin");
  const cleared = await tab.clear({ selector });
  const pasted = await tab.paste({ selector, value: text });
  return { ok: true, cleared, pasted };
});

abg.registerCommand("read-wait-click", async ({ selector, readSelector, waitSelector }, { tab }) => {
  const read = await tab.read({ selector: readSelector });
  await tab.wait({ selector: waitSelector ?? selector });
  const clicked = await tab.click({ selector });
  return { ok: true, read, clicked };
});
