// A scratch repository with a few questions, and an agent that really waits for one of them.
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
import { reply, think } from "../questions/reply.ts";
import { setUp } from "../setup/setup.ts";
import { viewerHome, viewerStatePath } from "../project/viewer_state.ts";
import { LOCAL_PERSON } from "../project/actor.ts";

/** The agent waits in turns, so that it does not outlive a killed demo for long. */
const TURN_SECONDS = "300";
const STILL_OPEN = 3;

export interface Demo {
  project: Project;
  caller: Caller & ProjectLocation;
  /** Removes the repository and its viewer's token. */
  remove(): void;
}

export async function createDemo({ signal, progress, now }: Caller): Promise<Demo> {
  const cwd = host.realPath(host.makeTempFolder("idd-demo-"));
  // The sample answer is a person's, even when an agent starts the demo.
  const caller = { actor: LOCAL_PERSON, cwd, signal, progress, now, branch: undefined, deadline: undefined };
  try {
    const { code, errorText } = await runGitIn(cwd, ["init", "--quiet", "--initial-branch=main"]);
    if (code !== 0) throw new Failure(`cannot make the demo's repository: ${errorText}`, { code: "git" });
    await setUp(caller, { local: true, perBranch: false, title: DEMO_TITLE });
    const project = await openProject(caller);
    const askAs = (session: string, questions: QuestionInput[]) =>
      ask(project, caller, questions, { session, isSilent: true });
    const [answered] = await askAs("schema-agent", [ANSWERED_QUESTION]);
    await reply(project, caller, { id: answered!.id, choice: "A", note: "Refunds too.", change: false });
    await think(project, caller, DEMO_THOUGHT);
    await askAs("schema-agent", [RISKY_QUESTION]);
    await askAs("search-agent", [...ASKED_TOGETHER, ...ASSUMPTIONS]);
    const state = viewerStatePath(viewerHome(project));
    return {
      project,
      caller,
      remove() {
        forgetClone(project.checkout!);
        for (const path of [cwd, state, `${state}.lock`]) host.remove(path);
      },
    };
  } catch (error) {
    host.remove(cwd);
    throw error;
  }
}

/** Runs `idd ask --wait` as an agent would, and gives what it prints. Undefined when interrupted. */
export async function askAndWait({ cwd, signal }: Caller & ProjectLocation): Promise<string | undefined> {
  const [command, ...args] = [
    ...host.selfCommand(),
    "ask",
    "--wait",
    "--timeout",
    TURN_SECONDS,
    "--session",
    "checkout-agent",
  ];
  // The demo's question is nobody's business.
  const options = {
    cwd,
    signal,
    input: JSON.stringify(AWAITED_QUESTION),
    env: { IDD_NOTIFY_URL: undefined },
  };
  try {
    while (true) {
      const { code, stdout, stderr } = await host.run(command!, args, options);
      if (code === 0) return textOf(stdout);
      if (code !== STILL_OPEN) throw new Failure(`the demo's agent failed: ${textOf(stderr)}`);
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}
