// A person in the viewer, as its page talks to the server.
import type { Folder } from "../support/sandbox.ts";
import { serve } from "../support/viewer.ts";

const KILL_CHANCE = 0.03;

export async function viewerPerson(clone: Folder) {
  const start = () => serve(clone, ["--port", "0"], { env: { IDD_GIT_TIMEOUT: "5" } });
  let viewer = await start();
  return {
    /** Answers one of the open questions, and says how that went. Now and then the viewer is killed meanwhile. */
    async answerOne(random: () => number, note: string): Promise<string> {
      const { rows = [] } = await viewer.call("inbox?limit=5");
      if (rows.length === 0) return "nothing open";
      const { id } = rows[Math.floor(random() * rows.length)];
      const replying = viewer.call("reply", { id, choice: "A", note }).then(({ error }) =>
        error?.code ?? "ok"
      );
      if (random() >= KILL_CHANCE) return replying;
      const outcome = replying.catch(() => "killed");
      await new Promise((resolve) => setTimeout(resolve, random() * 300));
      await viewer.running.kill();
      viewer = await start();
      return outcome;
    },
    [Symbol.asyncDispose]: async () => void await viewer.stop(),
  };
}
