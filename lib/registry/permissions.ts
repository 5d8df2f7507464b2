// Which permission each command needs, and each method of `context.questions`. Both are checked, because a plugin's
// command can declare that it only reads and then try to write.
import { Refusal } from "../errors.ts";
import { type Access, type Actor, isLocal, type Permission, requirePermission } from "../project/actor.ts";
import { isTool } from "./catalog_types.ts";
import type { Frontend } from "./frontend.ts";
import type { CommandDefinition, Questions } from "./types.ts";

/**
 * The permission for a write that is more than an agent's usual part, such as a thought or a plumbing command's edit.
 * An agent on this machine can do these from its shell anyway. An agent that a server has admitted cannot.
 */
function permissionForOtherWrites(actor: Actor): Permission {
  return isLocal(actor) ? "ask" : "answer";
}

/** Returns the permission that a command needs. It refuses an admin command anywhere but on the command line. */
export function permissionToRun(command: CommandDefinition, { actor, via }: Frontend): Permission {
  if (command.effect === "admin" && via !== "cli") {
    throw new Refusal(`\`idd ${command.name}\` runs only from the command line`, { code: "forbidden" });
  }
  if (command.recordsAnswers) return "answer";
  if (command.effect === "read") return "read";
  return isTool(command) ? "ask" : permissionForOtherWrites(actor);
}

/** Refuses something on the machine that idd runs on to an actor who has no account there. */
export function requireLocal(actor: Actor, action: string): void {
  if (isLocal(actor)) return;
  throw new Refusal(`a command cannot ${action} on the server`, { code: "forbidden" });
}

/** A method's permission, or a function that chooses it from the actor and the method's arguments. */
type Rule<Method extends keyof Questions> =
  | Permission
  | ((actor: Actor, ...args: Parameters<Questions[Method]>) => Permission);

/** A method that is missing here is a type error, and is not offered to commands. */
const QUESTION_RULES: { [Method in keyof Questions]: Rule<Method> } = {
  get: "read",
  latest: "read",
  latestOfAll: "read",
  byKey: "read",
  list: "read",
  search: "read",
  why: "read",
  decidedOn: "read",
  decision: "read",
  decisionsByFolder: "read",
  closestDecisions: "read",
  amended: "read",
  review: "read",
  amend: (actor) => actor.kind === "person" ? "answer" : "ask",
  image: "read",
  inbox: "read",
  refresh: "read",
  // A plain sync publishes only what others were allowed to record. A recovery can drop answers.
  sync: (_actor, recovery) => recovery === undefined ? "read" : "answer",
  ask: "ask",
  askMany: "ask",
  // Waiting is a write, because it marks the question as blocking an agent.
  wait: "ask",
  waitForInbox: "ask",
  take: "ask",
  done: "ask",
  comment: (_actor, request) => request.byPerson ? "answer" : "ask",
  withdraw: (_actor, _id, withdrawal) => withdrawal?.byPerson ? "answer" : "ask",
  think: permissionForOtherWrites,
  reply: "answer",
  replyToAll: "answer",
  triage: "answer",
};

/** Returns the same methods, each of which first checks its permission. */
export function withPermissionChecks(questions: Questions, access: Access): Questions {
  const methods = Object.entries(QUESTION_RULES).map(([name, rule]) => {
    const checked = async (...args: unknown[]) => {
      const permission = typeof rule === "string"
        ? rule
        : Reflect.apply(rule, undefined, [access.actor, ...args]);
      requirePermission(access, permission);
      return await Reflect.apply(questions[name as keyof Questions], questions, args);
    };
    return [name, checked];
  });
  return Object.fromEntries(methods);
}
