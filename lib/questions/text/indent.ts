/** Indents every line but the first. Users' text is printed like this so that it cannot pass for a line of idd's. */
export function indent(text: string, spaces = 2): string {
  const indented = text.replace(/\r?\n/g, `\n${" ".repeat(spaces)}`);
  return indented.replace(/ +$/gm, "");
}
