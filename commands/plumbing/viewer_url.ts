import { about, defineCommand, Text, v } from "../../lib/api.ts";
import { HOSTED_VIEWER, viewerAddress } from "../../lib/plumbing/hosted_viewer.ts";
import { namedViewer } from "../../lib/project/running_viewers.ts";

export default defineCommand({
  name: "viewer-url",
  summary: "Print the link to a branch's hosted questionnaire",
  description: `The link starts with IDD_VIEWER_URL if that is set, and otherwise with ${HOSTED_VIEWER}.`,
  section: "plumbing",
  effect: "read",
  needs: "nothing",
  input: v.strictObject({
    repository: about(
      "As owner/name",
      v.pipe(v.string(), v.regex(/^[^/]+(\/[^/]+)+$/, "must be owner/name")),
    ),
    codeBranch: about("The code branch", Text),
  }),
  positionals: ["repository", "codeBranch"],
  examples: [{ about: "Link to the questions of main", argv: ["acme/shop", "main"] }],
  run: ({ repository, codeBranch }) => ({
    url: viewerAddress(namedViewer(undefined)?.base, "", repository, codeBranch),
  }),
  render: ({ url }) => url,
});
