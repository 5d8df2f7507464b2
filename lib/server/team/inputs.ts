// The `--data` option, which every `idd team` command has.
import * as v from "valibot";
import { about, Text } from "../../model/records/fields.ts";
import { teamFolder } from "./folder.ts";
import { Team } from "./team.ts";

export const DATA_INPUT = {
  data: about("The server's data folder (default: idd/team in your own data folder)", v.optional(Text)),
};

/** Opens the team's data in the folder that `--data` names, or in the default one. */
export function teamAt({ cwd }: { cwd: string }, data: string | undefined): Team {
  return new Team(teamFolder(cwd, data));
}
