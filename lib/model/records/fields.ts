// The schemas of the simple values that records and commands' inputs are made of.
import * as v from "valibot";

const ISO_TIME =
  /^(\d{4})-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])T(?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d+)?)?(?:Z|[+-](?:[01]\d|2[0-3])(?::?[0-5]\d)?)$/;

/** Whether a text is an ISO 8601 time with a zone, on a day that its month has. */
function isRealTime(text: string): boolean {
  const [, year, month, day] = ISO_TIME.exec(text) ?? [];
  if (day === undefined) return false;
  return Number(day) <= 28 || Number(day) <= new Date(Date.UTC(Number(year), Number(month), 0)).getUTCDate();
}

/** Returns milliseconds since 1970, so that times in different zones can be compared. */
export function epochMs(time: string): number {
  // `Date.parse` does not take a zone without minutes, such as +02.
  return Date.parse(time.replace(/(?<=T.*[+-]\d\d)$/, ":00"));
}

export const Text = v.pipe(v.string(), v.nonEmpty("must not be empty"));

/** A SHA-256 hash, which is what the ids of questions, thoughts and conflicts are. */
export const Digest = v.pipe(
  v.string(),
  v.regex(/^[0-9a-f]{64}$/, "must be 64 lowercase hexadecimal characters"),
);

export const Time = v.pipe(
  v.string(),
  v.check(isRealTime, "must be an ISO 8601 time with a zone, such as 2027-01-31T09:30:00Z"),
);

export const SessionId = v.pipe(
  v.string(),
  v.regex(
    /^[A-Za-z0-9._:-]{1,128}$/,
    "must be 1 to 128 ASCII letters, digits, periods, underscores, colons or hyphens",
  ),
);

export const RepositoryId = v.pipe(v.string(), v.regex(/^[1-9]\d*$/, "must be a positive decimal integer"));

export const ClaimKind = v.picklist(["answer", "thought", "conflict"]);
export type ClaimKind = v.InferOutput<typeof ClaimKind>;

/** Gives an input the description that help, the command reference and MCP show for it. */
export function about<Schema extends v.GenericSchema>(description: string, schema: Schema): Schema {
  return v.pipe(schema, v.description(description)) as unknown as Schema;
}
