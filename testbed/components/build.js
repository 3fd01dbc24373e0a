// Bundles each page's script in src/ into dist/, which the tests serve.
import { readFile, rm, writeFile } from "node:fs/promises";
import { build } from "esbuild";
import { iosApis } from "./ios-apis.js";

/** Monaco's modules import their style sheets, and expect the bundler to put them in the page. */
const monacoStyles = {
  name: "monaco-styles",
  setup: (bundler) =>
    bundler.onLoad({ filter: /monaco-editor.*\.css$/ }, async ({ path }) => ({
      contents: `document.head.appendChild(document.createElement("style")).textContent = ${JSON.stringify(await readFile(path, "utf8"))}`,
    })),
};

await rm("dist", { recursive: true, force: true });
await build({
  entryPoints: ["src/*"],
  outdir: "dist",
  bundle: true,
  minify: true,
  jsx: "automatic",
  loader: { ".css": "text" },
  define: { "process.env.NODE_ENV": '"production"' },
  // WordPress loads these only to convert an upload, and they are most of its size.
  external: ["@wordpress/vips", "@wordpress/video-conversion"],
  plugins: [monacoStyles],
  logLevel: "warning",
});
await writeFile("dist/ios-apis.json", JSON.stringify(iosApis));
