// How the names of commands and of their inputs are written on the command line.

/**
 * Returns the group of a command such as `plugin add`, or the whole name of a command that is in no group.
 */
export function firstWord(name: string): string {
  return name.split(" ", 1)[0]!;
}

/** Turns an input member's name into a flag's name: `sessionId` becomes `session-id`. */
export function kebabCase(member: string): string {
  return member.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}
