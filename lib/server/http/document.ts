// Builds the HTML documents that the server sends: the one around the app's script, and pages that show a message.
import { escape } from "@std/html/entities";

/** The page's code, which the build bundles into idd. */
export interface Assets {
  script: string;
  style: string;
  /** A second script, which colours code. */
  highlighter: string;
  /** The hashes of the three, in the form that a content security policy takes. */
  highlighterHash: string;
  scriptHash: string;
  styleHash: string;
  /** The viewer's script for decisions, and its hash. The page that `idd build` writes has none. */
  decisions?: string;
  decisionsHash?: string;
  /** The same for its forms that act on many questions. */
  triage?: string;
  triageHash?: string;
  /** The same for its settings. */
  settings?: string;
  settingsHash?: string;
  /** The same for its Overview. */
  stats?: string;
  statsHash?: string;
}

const ICON = encodeURIComponent(
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="8" fill="#5157d0"/>` +
    `<circle cx="16" cy="16" r="8" fill="none" stroke="#fff" stroke-width="2.5"/>` +
    `<circle cx="16" cy="16" r="3.5" fill="#fff"/></svg>`,
);

/** Returns a content security policy under which nothing runs or loads but the page's own script and styles. */
export function policyFor(
  { scriptHash, highlighterHash, decisionsHash, triageHash, settingsHash, statsHash, styleHash }: Assets,
  images = "",
): string {
  const scripts = [scriptHash, highlighterHash, decisionsHash, triageHash, settingsHash, statsHash].filter(
    Boolean,
  ).join(
    " ",
  );
  return `default-src 'none'; script-src ${scripts}; style-src ${styleHash}; img-src data: ${images}; ` +
    "base-uri 'none'; form-action 'none'";
}

/** Wraps HTML in a whole document. Only `title` is escaped here. */
export function htmlDocument(title: string, head: string, body: string): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1, interactive-widget=resizes-content">
<meta name="color-scheme" content="light dark">
<title>${escape(title)}</title>
<link rel="icon" href="data:image/svg+xml,${ICON}">
${head}
</head>
<body>
${body}
</body>
</html>
`;
}

/** The app's page. Its script reads `data` with `pageData`. Each `<` is escaped, so no text can end that element. */
export function scriptedDocument(title: string, assets: Assets, data: unknown, head = ""): string {
  return htmlDocument(
    title,
    `${head}<style>${assets.style}</style>`,
    `<div id="root"></div>
<noscript>This page needs JavaScript. In a terminal, run <code>idd reply</code>.</noscript>
<script id="data" type="application/json">${JSON.stringify(data).replaceAll("<", "\\u003c")}</script>
<script>${assets.script}</script>`,
  );
}

/** A page that shows only a message. Backticks in the hint mark code, and `controls` is HTML. */
export function messageDocument({ style }: Assets, message: string, hint = "", controls = ""): string {
  const advice = escape(hint).replace(/`([^`]+)`/g, "<code>$1</code>");
  const body = `<main class="empty alone"><h1>${escape(message)}</h1><p>${advice}</p>${controls}</main>`;
  return htmlDocument(message, `<style>${style}</style>`, body);
}
