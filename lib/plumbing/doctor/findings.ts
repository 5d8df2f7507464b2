// Collects what the checks of `idd doctor` find. A problem makes the command exit 1; a note does not.
import { toCommandError } from "../../errors.ts";

export interface DoctorFinding {
  /** A stable name for programs. */
  code: string;
  message: string;
  /** What the user should do about it. */
  fix: string;
}

const MAX_LISTED_LINES = 5;

export class Findings {
  readonly problems: DoctorFinding[] = [];
  /** Things that may be fine, but that this clone cannot verify. */
  readonly notes: DoctorFinding[] = [];

  problem(code: string, message: string, fix: string): void {
    this.problems.push({ code, message, fix });
  }

  note(code: string, message: string, fix: string): void {
    this.notes.push({ code, message, fix });
  }

  /**
   * Runs a check and returns its result. If the check throws, the error becomes a problem and the result is
   * undefined, so that the other checks can go on. `code` replaces the error's own code.
   */
  async runCheck<T>(check: () => T | Promise<T>, code?: string): Promise<T | undefined> {
    try {
      return await check();
    } catch (thrown) {
      const error = toCommandError(thrown);
      // Higher exit codes mean that idd itself was interrupted or failed, which says nothing about the setup.
      if (error.exitCode > 3) throw thrown;
      const isReported = this.problems.some(({ message }) => message === error.message);
      if (isReported) return;
      const fix = error.hint ?? "Fix that, then run `idd doctor` again.";
      this.problem(code ?? error.code, error.message, fix);
    }
  }
}

/** Formats a heading and, indented below it, the first few lines of a list. */
export function listed(heading: string, lines: readonly string[]): string {
  const more = lines.length > MAX_LISTED_LINES ? [`and ${lines.length - MAX_LISTED_LINES} more`] : [];
  return [`${heading}:`, ...lines.slice(0, MAX_LISTED_LINES), ...more].join("\n  ");
}
