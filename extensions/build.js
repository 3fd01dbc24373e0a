// Assembles dist/<browser> from the shared source and that browser's platform folder.
import { cp, readFile, rm, writeFile } from "node:fs/promises";
import { build } from "esbuild";

const { version } = JSON.parse(await readFile("src/generated/version.json", "utf8"));
const ownScripts = { chrome: ["background", "offscreen"], firefox: ["background", "hooks", "stand-ins"] };

for (const [browser, scripts] of Object.entries(ownScripts)) {
  const outdir = `dist/${browser}`;
  await rm(outdir, { recursive: true, force: true });
  // Not minified: people are asked to trust this code, so they can read it.
  await build({
    entryPoints: {
      ...Object.fromEntries(scripts.map((name) => [name, `platform/${browser}/${name}.ts`])),
      runtime: "src/runtime/main.ts",
      popup: "src/ui/popup/main.ts",
      approval: "src/ui/approval/main.ts",
      dashboard: "src/ui/dashboard/main.ts",
    },
    define: { browserTraits: await readFile(`platform/${browser}/traits.json`, "utf8") },
    outdir,
    bundle: true,
    loader: { ".css": "text" },
    format: "iife",
    target: "es2023",
    logLevel: "warning",
  });
  await cp("static", outdir, { recursive: true });
  if (scripts.includes("offscreen")) await cp(`platform/${browser}/offscreen.html`, `${outdir}/offscreen.html`);
  const manifest = JSON.parse(await readFile(`platform/${browser}/manifest.json`, "utf8"));
  await writeFile(`${outdir}/manifest.json`, JSON.stringify({ ...manifest, version }, null, 2));
}
