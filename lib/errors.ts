// The errors that idd reports to its users. Each has a message, an exit code, a stable code for programs, and
// perhaps a hint that says what to do next.

export interface ErrorDetails {
  /** A stable name for programs: `error.code` under `--json`. */
  code?: string;
  /** What to do next. */
  hint?: string;
}

/** An outcome that idd foresees. Anything else that is thrown is a bug. */
export class CommandError extends Error {
  readonly exitCode: number;
  readonly code: string;
  readonly hint: string | undefined;
  /** Set when the message is a list, one problem a line. */
  readonly problems: readonly string[] | undefined;

  constructor(
    exitCode: number,
    message: string | readonly string[],
    details: ErrorDetails & { code: string },
  ) {
    super(typeof message === "string" ? message : message.join("\n"));
    this.exitCode = exitCode;
    this.code = details.code;
    this.hint = details.hint;
    this.problems = typeof message === "string" ? undefined : message;
  }
}

/** Exit 1: something is wrong outside the input, such as a file or git. */
export class Failure extends CommandError {
  constructor(message: string | readonly string[], details: ErrorDetails = {}) {
    super(1, message, { code: "failed", ...details });
  }
}

/** Exit 2: the input is refused, and nothing was written. */
export class Refusal extends CommandError {
  constructor(message: string | readonly string[], details: ErrorDetails = {}) {
    super(2, message, { code: "refused", ...details });
  }
}

/** Exit 3: the same call may succeed later. */
export class NotYet extends CommandError {
  constructor(message: string, details: ErrorDetails = {}) {
    super(3, message, { code: "not-yet", ...details });
  }
}

/** The operating system's name for an error, such as `ENOSPC`. */
export function systemCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === "string" && /^E[A-Z0-9]+$/.test(code) ? code : undefined;
}

export function isWriteDenied(error: unknown): boolean {
  return ["EROFS", "EACCES", "EPERM"].includes(systemCode(error) ?? "");
}

/** Turns anything that was thrown into an error with an exit code. One that idd does not foresee is a bug. */
export function toCommandError(error: unknown): CommandError {
  if (error instanceof CommandError) return error;
  const { name, message, stack } = error instanceof Error ? error : new Error(String(error));
  if (name === "AbortError") return new CommandError(130, "interrupted", { code: "interrupted" });
  const code = systemCode(error);
  if (code === "ENOSPC" || code === "EDQUOT") {
    return new Failure(message, { code: "disk-full", hint: "Free some disk space, then run this again." });
  }
  if (code === "EROFS") {
    const path = (error as { path?: string }).path ?? /'(.+)'$/.exec(message)?.[1] ?? "a file";
    return new Failure(`${path} cannot be written from here`, { code: "read-only" });
  }
  if (code !== undefined) return new Failure(message, { code: "system" });
  return new CommandError(70, stack ?? message, { code: "bug", hint: "This is a bug. Please report it." });
}
