import { about, defineCommand, Refusal, Text, v } from "../lib/api.ts";
import { refuseCredentials } from "../lib/records/credentials.ts";
import { RepositoryId } from "../lib/records/fields.ts";
import { flag } from "../lib/workflow/inputs.ts";
import { setUp, type SetupResult } from "../lib/workflow/setup.ts";

const DONE = { created: "Created", joined: "Joined", unchanged: "Kept" };

function destination({ remote, url, published, unpublishedBecause }: SetupResult): string {
  if (remote === null) {
    return "Questions stay in this clone. To share them, run `idd setup --remote <name|url>`.";
  }
  const audience = `Questions are published to ${remote} (${url}), where all who can read it will see them.`;
  return published ? audience : `${audience}\nNot published yet: ${unpublishedBecause}`;
}

export default defineCommand({
  name: "setup",
  summary: "Create or join this repository's questionnaire",
  description:
    "The questionnaire lives on a branch of its own, checked out under .idd/ and hidden from git status. " +
    "With neither --remote nor --local, setup joins a remote that already has one, else asks you, else stays " +
    "local. It is safe to run again.",
  section: "setup",
  effect: "admin",
  needs: "repository",
  input: v.strictObject({
    remote: about("Publish questions to this remote: a name or a URL", v.optional(Text)),
    local: flag("Keep questions in this clone"),
    perBranch: flag("Give the current code branch a questionnaire of its own"),
    title: about("A new questionnaire's title", v.optional(Text)),
    repositoryId: about(
      "The repository's number, such as GitHub's (default: from the root commit)",
      v.optional(RepositoryId),
    ),
  }),
  examples: [
    { about: "Share questions through origin", argv: ["--remote", "origin"] },
    { about: "Work alone", argv: ["--local"] },
  ],
  run(request, context) {
    if (request.local && request.remote !== undefined) {
      throw new Refusal("--local and --remote exclude each other");
    }
    refuseCredentials({ title: request.title });
    const { prompt } = context;
    const confirm = prompt && (async (remote: string, url: string) => {
      const reply = await prompt(
        `Publish questions to ${remote} (${url})? All who can read it will see them. [y/N] `,
      );
      return /^y(es)?$/i.test(reply?.trim() ?? "");
    });
    return setUp(context, { ...request, confirm });
  },
  render: (result) =>
    [
      `${DONE[result.action]} the questionnaire ${result.branch}, checked out in ${result.worktree}.`,
      destination(result),
      "Next: tell your agents to read `idd guide`, and answer them with `idd reply`.",
    ].join("\n"),
});
