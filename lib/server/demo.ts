// What `idd demo` shows: a temporary repository with a few sample questions, and a stand-in for an agent, which is a
// real `idd ask --wait` that waits for one more.
import {
  ANSWERED_QUESTION,
  ASKED_TOGETHER,
  ASSUMPTIONS,
  AWAITED_QUESTION,
  DEMO_THOUGHT,
  DEMO_TITLE,
  RISKY_QUESTION,
} from "../../templates/demo.ts";
import { Failure } from "../errors.ts";
import { runGitIn, textOf } from "../storage/git/run.ts";
import { host } from "../host/mod.ts";
import type { QuestionInput } from "../model/operations/ask_input.ts";
import { ask } from "../questions/ask/ask.ts";
import { forgetClone } from "../project/known_clones.ts";
import type { Caller } from "../project/caller.ts";
import { openProject, type Project, type ProjectLocation } from "../project/project.ts";
import { reply } from "../questions/reply.ts";
import { think } from "../questions/think.ts";
import { setUp } from "../setup/setup.ts";
import { viewerHome, viewerStatePath } from "../project/viewer_state.ts";
import { LOCAL_PERSON } from "../project/actor.ts";

/** The agent's command times out and is started again, so that it does not outlive a killed demo for long. */
const WAIT_SECONDS = "300";
const STILL_OPEN_EXIT_CODE = 3;

export interface Demo {
  project: Project;
  /** Acts as a person in the demo's repository. */
  caller: Caller & ProjectLocation;
  /** Removes the repository and its viewer's token. */
  remove(): void;
}

async function addSampleRecords(project: Project, caller: Caller): Promise<void> {
  const askAs = (session: string, questions: QuestionInput[]) =>
    ask(project, caller, questions, { session, isSilent: true });
  const [answered] = await askAs("schema-agent", [ANSWERED_QUESTION]);
  await reply(project, caller, { id: answered!.id, choice: "A", note: "Refunds too.", change: false });
  await think(project, caller, DEMO_THOUGHT);
  await askAs("schema-agent", [RISKY_QUESTION]);
  await askAs("search-agent", [...ASKED_TOGETHER, ...ASSUMPTIONS]);
}

/** Makes the repository, with its sample records. If that fails, nothing is left behind. */
export async function createDemo({ signal, progress, now }: Caller): Promise<Demo> {
  const cwd = host.realPath(host.makeTempFolder("idd-demo-"));
  // The sample answer is a person's, even when an agent starts the demo.
  const caller = { actor: LOCAL_PERSON, cwd, signal, progress, now, branch: undefined, deadline: undefined };
  try {
    const { code, errorText } = await runGitIn(cwd, ["init", "--quiet", "--initial-branch=main"]);
    if (code !== 0) throw new Failure(`cannot make the demo's repository: ${errorText}`, { code: "git" });
    await setUp(caller, { local: true, perBranch: false, title: DEMO_TITLE });
    const project = await openProject(caller);
    await addSampleRecords(project, caller);
    const statePath = viewerStatePath(viewerHome(project));
    return {
      project,
      caller,
      remove() {
        forgetClone(project.checkout!);
        for (const path of [cwd, statePath, `${statePath}.lock`]) host.remove(path);
      },
    };
  } catch (error) {
    host.remove(cwd);
    throw error;
  }
}

/** Runs `idd ask --wait` as an agent would, and returns what it prints once answered, or undefined if interrupted. */
export async function runWaitingAgent(
  { cwd, signal }: Caller & ProjectLocation,
): Promise<string | undefined> {
  const [program, ...selfArgs] = host.selfCommand();
  const args = [...selfArgs, "ask", "--wait", "--timeout", WAIT_SECONDS, "--session", "checkout-agent"];
  const options = {
    cwd,
    signal,
    input: JSON.stringify(AWAITED_QUESTION),
    // The user's own notification address must not be told of a sample question.
    env: { IDD_NOTIFY_URL: undefined },
  };
  try {
    while (true) {
      const { code, stdout, stderr } = await host.run(program!, args, options);
      if (code === 0) return textOf(stdout);
      if (code !== STILL_OPEN_EXIT_CODE) throw new Failure(`the demo's agent failed: ${textOf(stderr)}`);
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}
