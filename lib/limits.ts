const MIB = 1024 * 1024;

export const INPUT_BYTES = MIB;
export const IMPORT_BYTES = 16 * MIB;
export const PROJECT_FILE_BYTES = 256 * MIB;
export const NESTING = 64;

export function overLimit(limit: number): string {
  return `is larger than the limit of ${limit % MIB === 0 ? `${limit / MIB} MiB` : `${limit} bytes`}`;
}
