// Lets a server handle requests between the steps of slower work, such as twenty answers that arrive at once.
import { host } from "./mod.ts";

const waiting: (() => void)[] = [];

function resumeOne(): void {
  const resume = waiting.shift()!;
  resume();
  if (waiting.length > 0) host.nextTurn().then(resumeOne);
}

/**
 * Resolves in a turn of the event loop that no other caller shares. A request that arrives meanwhile then waits for
 * one caller's step, and not for the steps of all.
 */
export function ownTurn(): Promise<void> {
  return new Promise((resolve) => {
    waiting.push(resolve);
    if (waiting.length === 1) host.nextTurn().then(resumeOne);
  });
}
