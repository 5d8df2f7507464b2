// Works out why a remote turned down a fetch or a push, and what the user can do about it. Git gives the reason only
// as text, so this is one of the few places where idd matches messages.
import { type ErrorDetails, Failure } from "../../errors.ts";
import { remedyFor, type SetAsideReport, whySetAside } from "../../model/records/set_aside_report.ts";

export interface Rejection {
  /**
   * `race` means that another writer moved the branch first, and `fault` a failure that may pass by itself. Both are
   * worth a retry. The other causes last until a person acts. Of those, `rule` is a hook or a branch protection on the
   * remote, and `pushurl` means that git is set up to push to another repository than it fetches from.
   */
  cause: "race" | "fault" | "login" | "permission" | "signature" | "size" | "rule" | "pushurl";
  errorText: string;
}

/** A refusal that may be about what the commit holds, so that a commit without some of it could be accepted. */
export class RefusedPush extends Failure {
  /** What the remote said, without the address and the commit that git puts around it. */
  readonly reason: string;

  constructor(message: string, errorText: string, details: ErrorDetails) {
    super(message, details);
    this.reason = errorText
      .replaceAll("remote: ", "")
      .replace(/\bTo .*? \[remote rejected\] \S+ -> \S+ /, "")
      .replace(/ error: failed to push some refs.*/, "");
  }
}

/** The remote refused an operation of this command, or one that it depends on. Everything else has been published. */
export class SetAsideFailure extends Failure {
  readonly setAside: SetAsideReport[];

  constructor(setAside: SetAsideReport[]) {
    super(whySetAside(setAside[0]!), { code: "set-aside", hint: remedyFor(setAside[0]!) });
    this.setAside = setAside;
  }
}

/** The first pattern that matches git's error gives the cause. Git ends a branch's line with the reason, in brackets. */
const CAUSES: [Rejection["cause"], RegExp][] = [
  [
    "race",
    /\[rejected\]|\((failed to (update ref|lock)|cannot lock ref|incorrect old value|reference already)/,
  ],
  ["size", /exceeds maximum allowed size|(HTTP|error:) 413\b|Entity Too Large/i],
  ["fault", /unpacker error|Internal Server Error|connect to host/],
  ["signature", /^(?=.*\[remote rejected\]).*\b((un)?signed|signatures?|unverified)\b/i],
  // Gitea checks a user's rights in a hook of its own.
  ["permission", /User permission denied for writing/],
  // The words of any other hook can be anything, "not allowed to" included, so they do not decide the cause.
  ["rule", /\[remote rejected\]/],
  [
    "login",
    /Authentication failed|could not read (Username|Password)|Permission denied \(|Host key verif|error: 401/,
  ],
  [
    "permission",
    /error: 403|repository.* not found|permission.* denied|denied to|not (allowed|authorized) to/i,
  ],
  ["permission", /write access|read.only/i],
];

/** Classifies git's error. The branch's `name` is left out of the search, as it may hold any word. */
export function rejectionOf(errorText: string, name = ""): Rejection {
  const searched = errorText.replaceAll(name, "");
  const match = CAUSES.find(([, pattern]) => pattern.test(searched));
  const cause = match?.[0] ?? "fault";
  return { cause, errorText: errorText.replace(/ Please make sure you have.*/, "") };
}

/** Returns the error to show for a rejection, with its remedy. `verb` is "push to", for example. */
export function rejectionFailure(verb: string, remote: string, { cause, errorText }: Rejection): Failure {
  const message = `cannot ${verb} ${remote}: ${errorText}`;
  if (cause === "race" || cause === "fault") return new Failure(message, { code: "unreachable" });
  const elsewhere = "or publish elsewhere with `idd setup --remote <url>`";
  const remedy = {
    login: `Sign in, so that git reaches ${remote} without a prompt`,
    permission: `Get read and write access to ${remote}, ${elsewhere}`,
    signature: "Make `git commit -S` work without a prompt, with a key that the remote knows",
    size: `Have the remote's size limit raised, ${elsewhere}`,
    rule:
      `Have the remote's rules allow this on the idd-* branches and give you write access to them, ${elsewhere}`,
    pushurl: "Name one repository for both with `idd setup --remote <url>`",
  }[cause];
  const code = cause === "login" ? "login-refused" : "push-refused";
  const details = { code, hint: `${remedy}; then run \`idd sync\`.` };
  // A secret scanner may speak of signatures too.
  const mayBeContent = cause === "size" || cause === "rule" || cause === "signature";
  return mayBeContent ? new RefusedPush(message, errorText, details) : new Failure(message, details);
}
