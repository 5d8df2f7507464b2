import { about, defineCommand, Refusal, v } from "../../lib/api.ts";
import { openProject } from "../../lib/project/project.ts";
import { addPerson, removePerson } from "../../lib/questions/people/change_people.ts";
import { personLine } from "../../lib/questions/people/person_line.ts";
import { readPeople } from "../../lib/questions/people/read_people.ts";

export default defineCommand({
  name: "people",
  summary: "List, add or remove the people whom questions can be for",
  description:
    "Agents are shown the list. A question's `to` matches a name, an alias or a first name that only one person " +
    "has, in any letter case. The list is shared like the questions, holds no address and grants nothing. Adding " +
    "somebody again changes what you give, and keeps the rest.",
  section: "people",
  effect: "write",
  needs: "project",
  input: v.strictObject({
    action: about("Leave it out to see the list", v.optional(v.picklist(["add", "remove"]))),
    name: about("The name under which they sign in or commit", v.optional(v.string())),
    about: about("What they decide, in a few words", v.optional(v.string())),
    alias: about("Another name for them, such as a login or a role", v.optional(v.array(v.string()))),
  }),
  positionals: ["action", "name"],
  examples: [
    { about: "See the list", argv: [] },
    { about: "Add somebody", argv: ["add", "Ana Lima", "--about", "billing, pricing", "--alias", "alima"] },
    { about: "Remove them", argv: ["remove", "Ana Lima"] },
  ],
  async run({ action, name, about, alias }, context) {
    if (action !== "add" && (about !== undefined || alias !== undefined)) {
      throw new Refusal("--about and --alias go with `idd people add <name>`");
    }
    const project = await openProject(context);
    if (action === undefined) return readPeople(project);
    if (name === undefined) throw new Refusal(`\`idd people ${action}\` needs a name`);
    if (action === "remove") return { ...await removePerson(project, context, name), removed: true };
    return addPerson(project, context, { name, about, aliases: alias });
  },
  render(result) {
    if (Array.isArray(result)) return result.map(personLine).join("\n") || "idd: no people are listed";
    return "removed" in result ? `Removed ${result.name}` : personLine(result);
  },
});
