/// <reference path="./abg.d.ts" />

abg.registerCommand("hello", (args) => ({ ok: true, greeting: `Hello, ${args.name}` }));

abg.registerCommand("title", async (_args, context) => {
  const { value } = await context.tab.get({ property: "title" });
  return { ok: true, title: value };
});
