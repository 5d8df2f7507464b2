import { about, defineCommand, v } from "../../lib/api.ts";
import { RepositoryId } from "../../lib/model/records/fields.ts";
import { branchHash } from "../../lib/model/records/ids.ts";

export default defineCommand({
  name: "branch-hash",
  summary: "Print the hash that identifies a code branch",
  section: "plumbing",
  effect: "read",
  needs: "nothing",
  input: v.strictObject({
    repositoryId: about("The repository's number, such as GitHub's", RepositoryId),
    fullRef: about(
      "Such as refs/heads/main",
      v.pipe(v.string(), v.regex(/^refs\/heads\/./s, "must be refs/heads/ followed by a branch name")),
    ),
  }),
  positionals: ["repositoryId", "fullRef"],
  examples: [{ about: "The hash that `init` takes", argv: ["4711", "refs/heads/main"] }],
  run: ({ repositoryId, fullRef }) => ({ branchHash: branchHash(repositoryId, fullRef) }),
  render: (result) => result.branchHash,
});
