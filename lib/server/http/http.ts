// Reading a request and turning one down, for every route.
import type { Context } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import type * as v from "valibot";
import assets from "../../../templates/generated/viewer.ts";
import { Refusal } from "../../errors.ts";
import { decodeText, parseJson } from "../../model/format/json.ts";
import { formatProblems, validate } from "../../model/format/problems.ts";
import { readingInput } from "../../storage/files.ts";
import { messageDocument } from "./document.ts";
import type { Visit } from "../auth/visit.ts";

/** The environment of a route for those who have signed in. */
export interface Visited {
  Variables: { visit: Visit };
}

/** A person who follows a link gets a page, and a program gets what `--json` gives. */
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

export async function bodyOf<Schema extends v.GenericSchema>(
  c: Context,
  schema: Schema,
): Promise<v.InferOutput<Schema>> {
  const bytes = new Uint8Array(await c.req.arrayBuffer());
  const { output, problems } = validate(
    schema,
    readingInput("the request", () => parseJson(decodeText(bytes))),
  );
  if (problems.length > 0) throw new Refusal(formatProblems(problems), { code: "invalid-input" });
  return output;
}
