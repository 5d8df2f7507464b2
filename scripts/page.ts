// Bundles the browser's scripts and styles into modules under templates/generated, which commands import as text.
import * as esbuild from "esbuild";
import { COMMON } from "./bundle.ts";

/** The entry points of the page that `idd build` writes, and of the viewer. */
const PAGES = { page: "web/built/main.tsx", viewer: "web/viewer/main.tsx" };
const HIGHLIGHTER = "web/highlighter.ts";
/** The part of the viewer that shows and amends decisions. The viewer loads it when it is first needed. */
const DECISIONS = "web/viewer/decisions/script.ts";
/** The dialogs for notifications and for the list of people, which are loaded in the same way. */
const SETTINGS = "web/viewer/settings/script.ts";
/** The Overview, which is loaded in the same way. */
const STATS = "web/viewer/stats/script.ts";
const STATS_STYLE = "web/viewer/stats/stats.css";
/** The forms that act on many questions at once, which are too. */
const TRIAGE = "web/viewer/triage/script.ts";
/** Small stand-ins for the Markdown parser's own dependencies, which would make the page much larger. */
const SHIMS = "./web/markdown_shims.ts";

/** Returns the hash by which a Content-Security-Policy allows an inline script or style. */
async function sourceHash(text: string): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
  return `'sha256-${btoa(String.fromCharCode(...new Uint8Array(digest)))}'`;
}

/** Gives a second script the main script's own instance of web/viewer/core.ts, which includes Preact. */
const sharedCore: esbuild.Plugin = {
  name: "shared-core",
  setup(build) {
    build.onResolve(
      { filter: /\/core\.ts$|^preact\/jsx-runtime$/ },
      () => ({ path: "core", namespace: "shared" }),
    );
    build.onLoad({ filter: /./, namespace: "shared" }, () => ({ contents: "module.exports = viewerCore" }));
  },
};

async function bundle(entry: string, plugins: esbuild.Plugin[] = []): Promise<string> {
  const { outputFiles } = await esbuild.build({
    ...COMMON,
    entryPoints: [entry],
    plugins,
    alias: {
      ...COMMON.alias,
      "entities": SHIMS,
      "linkify-it": SHIMS,
      "mdurl": SHIMS,
      "punycode.js": SHIMS,
      "uc.micro": SHIMS,
    },
    format: entry.endsWith(".css") ? undefined : "iife",
    target: ["chrome110", "firefox115", "safari16"],
    jsx: "automatic",
    jsxImportSource: "preact",
    minify: true,
  });
  return outputFiles![0]!.text.trim();
}

/**
 * Returns a statement that adds styles to the page, so that they are loaded with the script that needs them. The
 * page's policy allows no second style element, and `insertRule` takes only one rule, hence the `@media`.
 */
function scriptAdding(style: string): string {
  const rule = JSON.stringify(`@media all{${style}}`);
  return `document.styleSheets[0].insertRule(${rule},document.styleSheets[0].cssRules.length);`;
}

/** Returns the generated modules, by path. */
export async function pageFiles(): Promise<Record<string, string>> {
  const highlighter = await bundle(HIGHLIGHTER);
  const highlighterHash = await sourceHash(highlighter);
  const decisions = await bundle(DECISIONS, [sharedCore]);
  const settings = await bundle(SETTINGS, [sharedCore]);
  const stats = await bundle(STATS, [sharedCore]) + scriptAdding(await bundle(STATS_STYLE));
  const triage = await bundle(TRIAGE, [sharedCore]);
  const viewerOnly = {
    triage,
    triageHash: await sourceHash(triage),
    decisions,
    decisionsHash: await sourceHash(decisions),
    settings,
    settingsHash: await sourceHash(settings),
    stats,
    statsHash: await sourceHash(stats),
  };
  const files = Object.entries(PAGES).map(async ([name, entry]) => {
    const [script, style] = await Promise.all([bundle(entry), bundle(entry.replace(/tsx$/, "css"))]);
    const assets = {
      script,
      style,
      highlighter,
      highlighterHash,
      scriptHash: await sourceHash(script),
      styleHash: await sourceHash(style),
      ...name === "viewer" && viewerOnly,
    };
    return [`templates/generated/${name}.ts`, `export default ${JSON.stringify(assets)};\n`];
  });
  return Object.fromEntries(await Promise.all(files));
}
