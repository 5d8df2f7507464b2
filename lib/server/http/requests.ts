// What every route uses to read a request's body, and to refuse a request.
import type { Context } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import type * as v from "valibot";
import assets from "../../../templates/generated/viewer.ts";
import { Refusal } from "../../errors.ts";
import { decodeText, parseJson } from "../../model/format/json.ts";
import { formatProblems, validate } from "../../model/format/problems.ts";
import { readingInput } from "../../storage/files.ts";
import type { Visit } from "../auth/visit.ts";
import { messageDocument } from "./document.ts";

/** The variables of a route that is behind the gate, where each request has a visit. */
export interface VisitEnv {
  Variables: { visit: Visit };
}

/** Responds with an error. A person who has followed a link gets a page, and a program gets what `--json` prints. */
export function refuse(
  c: Context,
  status: ContentfulStatusCode,
  code: string,
  message: string,
  hint?: string,
): Response {
  if (c.req.header("accept")?.includes("text/html")) {
    return c.html(messageDocument(assets, message, hint), status);
  }
  return c.json({ error: { code, message, hint: hint ?? null } }, status);
}

/** Reads the request's JSON as strictly as an input document, and refuses it unless it fits the schema. */
export async function bodyOf<Schema extends v.GenericSchema>(
  c: Context,
  schema: Schema,
): Promise<v.InferOutput<Schema>> {
  const bytes = new Uint8Array(await c.req.arrayBuffer());
  const body = readingInput("the request", () => parseJson(decodeText(bytes)));
  const { output, problems } = validate(schema, body);
  if (problems.length > 0) throw new Refusal(formatProblems(problems), { code: "invalid-input" });
  return output;
}
