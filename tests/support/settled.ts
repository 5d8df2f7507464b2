// A questionnaire with many records that nobody has anything left to do with.
import { newQuestion } from "../../lib/model/records/questions.ts";
import { pushByHand } from "./remotes.ts";
import { draft, type Folder, TIME } from "./sandbox.ts";

/** Puts `count` answered questions on the remote's data branch, and gives them. The next commit seals most. */
export async function pushSettled(remote: Folder, count: number) {
  let questions = [];
  await pushByHand(remote, (data) => {
    const { branchHash } = data.readJson("idd/page.json");
    const timeAt = (n: number) => new Date(Date.parse(TIME) - (1e6 - n) * 60_000);
    questions = Array.from(
      { length: count },
      (_, n) => newQuestion(branchHash, draft(`Old question word${n}x?`), timeAt(n)),
    );
    const answers = questions.map(({ id, createdAt }) => [id, { choice: "A", note: "", time: createdAt }]);
    data.write("idd/questions.json", [...questions, ...data.readJson("idd/questions.json")]);
    data.write("idd/answers.json", {
      ...Object.fromEntries(answers),
      ...data.has("idd/answers.json") && data.readJson("idd/answers.json"),
    });
  });
  return questions;
}
