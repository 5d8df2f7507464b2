// What a questionnaire's history adds to a colleague's `git clone`.
import { host } from "../lib/host/mod.ts";
import { join } from "../lib/host/path.ts";
import { openProject } from "../lib/project/project.ts";
import { Questionnaire } from "../lib/questions/questionnaire.ts";
import { execute, inScratchFolder, percentile, printTable } from "./measure.ts";
import { generatedDraft } from "./records.ts";
import { Site } from "./site.ts";
import { LOCAL_PERSON } from "../lib/project/actor.ts";

/**
 * Each question is asked, answered and acted on, in three commits. They are made in a `--local` clone and pushed
 * together, which gives the same commits as a push for each in a fraction of the time.
 */
export function history(idd: readonly string[], counts: readonly number[]): Promise<void> {
  return inScratchFolder(async (folder) => {
    const { cwd, remote } = new Site(folder, idd, 0, "questions", { local: true });
    const copy = join(folder, "colleague");
    const packed = join(folder, "packed.git");
    const caller = {
      actor: LOCAL_PERSON,
      signal: new AbortController().signal,
      now: () => new Date(),
      progress() {},
    };
    const questions = new Questionnaire(() => openProject({ cwd, branch: undefined }), caller);
    const cloneMs = (source: string, runs: number) => {
      const times = Array.from({ length: runs }, () => {
        host.remove(copy);
        const started = performance.now();
        execute(["git", "clone", `file://${source}`, copy], folder);
        return performance.now() - started;
      });
      return percentile(times, 0.5);
    };
    // Git packs a remote by itself at about 6,700 loose objects. This one keeps them all loose, as the worst case.
    execute(["git", "config", "receive.autoGc", "false"], remote);
    execute(["git", "config", "receive.unpackLimit", "1000000"], remote);
    const empty = cloneMs(remote, 5);
    const rows = [];
    let asked = 0;
    for (const count of counts) {
      while (asked < count) {
        const { id } = await questions.ask(generatedDraft(asked++));
        await questions.reply({ id, choice: "A", note: "" });
        await questions.done(id);
      }
      execute(["git", "push", remote, "refs/local/idd-main:idd-main"], join(cwd, ".git/idd/repository.git"));
      host.remove(packed);
      execute(["git", "clone", "--bare", remote, packed], folder);
      execute(["git", "gc", "--quiet"], packed);
      const added = [cloneMs(remote, 1) - empty, cloneMs(packed, 5) - empty];
      const kilobytes = Number(/size-pack: (\d+)/.exec(execute(["git", "count-objects", "-v"], copy))![1]);
      rows.push([count, ...added, kilobytes / 1024]);
    }
    printTable(
      "Added to git clone",
      ["Questions", "Remote never packed, ms", "After git gc, ms", "MB"],
      rows,
    );
  });
}
