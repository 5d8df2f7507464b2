import { about, defineCommand, Digest, Refusal, Text, v } from "../../lib/api.ts";
import { refuseCredentials } from "../../lib/model/text/credentials.ts";
import { filePath, NO_RECORDS } from "../../lib/model/format/files.ts";
import { exists } from "../../lib/storage/files.ts";
import { Folder } from "../../lib/storage/folder/folder.ts";

export default defineCommand({
  name: "init",
  summary: "Create an empty questionnaire in the current folder",
  description: "It never overwrites, and uses no git. `idd setup` is the usual way to start.",
  section: "plumbing",
  effect: "write",
  needs: "nothing",
  input: v.strictObject({
    title: about("The page's title", Text),
    branchHash: about("From `idd branch-hash`", Digest),
  }),
  positionals: ["title", "branchHash"],
  examples: [{ about: "Start by hand", argv: ["Shop: open questions", "<branch-hash>"] }],
  async run({ title, branchHash }, { cwd }) {
    refuseCredentials({ title });
    const folder = new Folder(cwd);
    const page = { title, url: null, branchHash };
    const hadPage = exists(folder.pathOf("page"));
    await folder.locked(() => {
      const existing = ["page", "questions"].filter((name) => exists(folder.pathOf(name)));
      if (existing.length > 0) {
        throw new Refusal(existing.map((name) => `${filePath(name)} already exists`), {
          code: "exists",
          hint: !hadPage && existing.includes("page")
            ? "An `init` that began earlier has now been completed, so the questionnaire is ready."
            : undefined,
        });
      }
      return folder.save(NO_RECORDS, { ...NO_RECORDS, page, questions: [] });
    });
    return page;
  },
  render: () => "",
});
