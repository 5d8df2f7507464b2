// The limits on what idd reads. Input that is past one of them is refused, so that it cannot use up the memory.

const MIB = 1024 * 1024;

/** The size of a command's input, such as the text on standard input. */
export const INPUT_BYTES = MIB;
/** The size of one attached image. */
export const IMAGE_BYTES = 2 * MIB;
/** The size of all the images that one call attaches. */
export const IMAGES_AT_ONCE_BYTES = 20 * MIB;
/** The size of a file that idd imports or edits, such as an ADR, a plugin or a client's settings. */
export const IMPORT_BYTES = 16 * MIB;
/** The size of one file of a questionnaire. */
export const PROJECT_FILE_BYTES = 256 * MIB;
/** How deeply the arrays and objects of a JSON text may be nested. */
export const NESTING = 64;
/**
 * How many values a JSON text may hold. The largest file of real records has fewer. A limit on bytes is not enough,
 * because tiny values take twenty times their size once they are parsed.
 */
export const JSON_VALUES = 16_000_000;
/** How many problems are reported. Nobody reads more, and each takes far more memory than the fault that it names. */
export const PROBLEMS_LISTED = 1000;

/** Returns the end of a message, such as "is larger than the limit of 1 MiB". */
export function overLimit(limit: number): string {
  return `is larger than the limit of ${limit % MIB === 0 ? `${limit / MIB} MiB` : `${limit} bytes`}`;
}
