// `idd build`: writes the questionnaire as one HTML file that needs no server and makes no requests.
import assets from "../../../templates/generated/page.ts";
import type { BuiltPage, BuiltQuestion } from "./built_page_data.ts";
import { policyFor, scriptedDocument } from "../http/document.ts";
import { readSettings } from "../../storage/settings.ts";
import { reportQuestion } from "../../model/records/report.ts";
import { toBase64 } from "../../model/records/images.ts";
import type { Attachment, Records } from "../../model/records/types.ts";
import { storedImage } from "../../questions/attachments.ts";
import type { Store } from "../../storage/store.ts";
import { replaceFile } from "../../storage/files.ts";
import { pathIn } from "../../storage/paths.ts";
import type { Project } from "../../project/project.ts";

/** Returns the attachments' images in base64, by hash. An image that this clone lacks is left out. */
async function imagesOf(store: Store, attachments: readonly Attachment[]): Promise<Record<string, string>> {
  const images: Record<string, string> = {};
  for (const attachment of attachments) {
    const bytes = await storedImage(store, attachment);
    if (bytes !== undefined) images[attachment.sha256] = toBase64(bytes);
  }
  return images;
}

/** The file gets passed around, so it holds only what the page shows, and no names, sessions or branches. */
async function builtQuestion(store: Store, records: Records, id: string): Promise<BuiltQuestion> {
  const report = reportQuestion(records, id);
  const { state, answer, conflicts, attachments } = report;
  const { title, body, markdown, kind, options, assume, createdAt } = report;
  return {
    ...{ id, state, title, body, markdown, kind, options, assume, attachments, createdAt, answer },
    conflicts: conflicts?.map(({ answeredBy: _, reportedBy: __, ...conflict }) => conflict),
    hasBlank: (answer === undefined && records.answers.has(id)) || undefined,
    images: state === "open" && attachments ? await imagesOf(store, attachments) : undefined,
  };
}

async function builtPage(store: Store, openFirst: boolean): Promise<string> {
  const records = await (await store.read()).including("all");
  const questions: BuiltQuestion[] = [];
  for (const { id } of records.questions) questions.push(await builtQuestion(store, records, id));
  if (openFirst) questions.sort((a, b) => Number(b.state === "open") - Number(a.state === "open"));
  const page: BuiltPage = { title: records.page.title, questions };
  const policy = `<meta http-equiv="Content-Security-Policy" content="${policyFor(assets)}">\n`;
  const hasCode = questions.some(({ body, options }) =>
    [body, ...options.map(({ preview = "" }) => preview)].some((text) => /(```|~~~) ?\w/.test(text))
  );
  // The syntax highlighter is large, so it is included only if some code block names a language.
  const highlighter = hasCode ? `<script>${assets.highlighter}</script>\n` : "";
  return scriptedDocument(page.title, assets, page, policy + highlighter);
}

/**
 * Writes page.html and returns its path. After `idd setup` the open questions come first. Otherwise all keep the
 * order of their file.
 */
export async function writeBuiltPage({ store, checkout }: Project): Promise<string> {
  const openFirst = checkout !== undefined && readSettings(checkout).setup !== undefined;
  const path = pathIn(store.scratch, "page.html");
  replaceFile(path, await builtPage(store, openFirst), {});
  return path;
}
