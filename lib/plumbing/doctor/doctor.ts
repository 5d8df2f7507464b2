// Naming what is wrong with a set-up, from the machine inwards. It changes nothing, and expects nothing to work.
import * as v from "valibot";
import { Failure } from "../../errors.ts";
import { dataBranches } from "../../storage/branch/branches.ts";
import { cloneWith, openClone } from "../../storage/clone.ts";
import { holdsQuestionnaire } from "../../storage/files.ts";
import { Folder } from "../../storage/folder/folder.ts";
import {
  cloneFolder,
  currentBranch,
  DATA_PREFIX,
  dataBranchTips,
  findRepository,
  type Repository,
  repositoryAt,
} from "../../storage/git/repository.ts";
import { gitConfig, runGitIn, textOf } from "../../storage/git/run.ts";
import { reportSetAside } from "../../model/operations/set_aside.ts";
import { remedyFor, whySetAside } from "../../model/records/set_aside_report.ts";
import { misfitFiles, readSetAside, unknownOperationFiles } from "../../storage/branch/queue.ts";
import { readSettings } from "../../storage/settings.ts";
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { Text } from "../../model/records/fields.ts";
import { isObject } from "../../model/format/json.ts";
import { problemsOf } from "../../model/format/problems.ts";
import { counted } from "../../model/text/text.ts";
import { withLock } from "../../storage/lock.ts";
import { checkHooks, hasHookFiles, HOOK_FOLDER, hooksFindIdd } from "../merge_gate/hook_files.ts";
import { outboxFiles } from "../../storage/branch/outbox.ts";
import { type Caller, isOld, type ProjectLocation } from "../../project/project.ts";
import { type Arrangement, arrangementIn } from "../reconcile/arrangement.ts";
import { examineBranch, type Examined, examineFiles } from "./data_branches.ts";
import { type Finding, Findings, listed } from "./findings.ts";
import { examineMerges } from "./merged_code.ts";
import { type Survey, surveyRemote } from "./survey.ts";
import { examineHomes, examineWork } from "./work_items.ts";

export interface Diagnosis {
  ok: boolean;
  problems: Finding[];
  notes: Finding[];
  /** The questionnaires that were found valid. */
  questionnaires: string[];
  remote: string | null;
}

/** The first with `git repack --geometric`. */
const OLDEST_GIT = [2, 32] as const;

async function hasUsableGit(cwd: string, findings: Findings): Promise<boolean> {
  const { code, stdout, complaint } = await runGitIn(cwd, ["version"]);
  const [version, major, minor] = /(\d+)\.(\d+)\S*/.exec(textOf(stdout)) ?? [];
  if (code === 0 && (Number(major) - OLDEST_GIT[0] || Number(minor) - OLDEST_GIT[1]) >= 0) return true;
  const message = version === undefined ? `git does not run: ${complaint}` : `git ${version} is too old`;
  findings.problem("git", message, `Install git ${OLDEST_GIT.join(".")} or later.`);
  return false;
}

async function examineHooks({ repository, findings, defaultBranch }: Survey, valid: readonly Examined[]) {
  const isCodeCheckout = repository.top !== undefined &&
    !(await currentBranch(repository))?.startsWith(DATA_PREFIX);
  if (!isCodeCheckout) return;
  const { problems } = await checkHooks(repository);
  if (problems.length === 0) {
    if (hooksFindIdd(repository)) return;
    const fix = "Install @debonet/idd in this project, or put idd on PATH.";
    return findings.problem("hooks", "the merge hooks find no idd to run, so they stop every merge", fix);
  }
  const own = valid.find(({ name }) => name !== DATA_PREFIX + defaultBranch);
  if (own === undefined && !hasHookFiles(repository)) return;
  const heading = own === undefined
    ? `git does not run idd's hooks in ${HOOK_FOLDER}`
    : `a merge can leave ${own.name} behind, as git does not run idd's hooks`;
  findings.problem("hooks", listed(heading, problems), "Run `idd merge-hook install`.");
}

function examineOutboxes({ clone, findings }: Survey): void {
  const files = outboxFiles(clone);
  if (files.length === 0) return;
  const heading = `questions wait in an outbox, where nobody sees them (${counted(files.length, "file")})`;
  findings.problem("outbox", listed(heading, files), "Run `idd sync` outside the sandbox.");
}

function examineQueue({ clone, findings }: Survey): void {
  for (const report of readSetAside(clone).map(reportSetAside)) {
    findings.problem("set-aside", whySetAside(report), `\`idd refused\` shows it. ${remedyFor(report)}`);
  }
  const files = unknownOperationFiles(clone);
  if (files.length === 0) return;
  const heading = "a newer idd has queued changes that this version cannot publish";
  findings.problem("unknown-operation", listed(heading, files), "Upgrade idd, then run `idd sync`.");
}

function examineMisfits({ clone, findings }: Survey): void {
  const files = misfitFiles(clone);
  if (files.length === 0) return;
  findings.problem(
    "misfit",
    listed(
      "changes were taken out of the queue, as they no longer fit what is published",
      files,
    ),
    "Read each file, make its change again if it still matters, and delete it.",
  );
}

function examineSetup(
  { clone, isSetUp, kept, local, published, remote, defaultBranch, findings }: Survey,
  inProject: boolean,
): void {
  const shared = DATA_PREFIX + defaultBranch;
  if (isOld(clone)) {
    const message = "this clone holds what idd 0.1.0 stored";
    findings.note("upgrade", message, "Run `idd sync`, or any other command, to take it over.");
  }
  if (isSetUp && !kept.includes(shared) && !local.has(shared) && !published.has(shared)) {
    findings.problem("no-setup", `the data branch ${shared} no longer exists`, "Run `idd setup`.");
  } else if (!isSetUp && !inProject && !findings.problems.some(({ code }) => code === "settings")) {
    const waiting = published.size > 0 ? `, though ${remote} has a questionnaire to join` : "";
    findings.problem("no-setup", `\`idd setup\` has not run in this clone${waiting}`, "Run `idd setup`.");
  }
}

const SettingsSchema = v.object({
  setup: v.optional(v.object({ remote: v.nullable(Text), defaultBranch: Text })),
  owners: v.optional(v.record(v.string(), v.object({}))),
});

/** Where the settings cannot be read, the rest is examined as if there were none. */
async function readArrangement(repository: Repository, findings: Findings): Promise<Arrangement> {
  const arrangement = await findings.during(() => {
    const settings = readSettings(repository);
    const problems = isObject(settings) ? problemsOf(SettingsSchema, settings) : ["must be a JSON object"];
    if (problems.length === 0) return arrangementIn(openClone(repository));
    throw new Failure(listed(`${join(cloneFolder(repository), "settings.json")} is damaged`, problems), {
      hint: "Repair that file, or delete it and run `idd setup`.",
    });
  }, "settings");
  return arrangement ?? arrangementIn(cloneWith(repository, {}));
}

async function examineRepository(
  repository: Repository,
  caller: Caller & ProjectLocation,
  findings: Findings,
  scratch: string,
) {
  // Git refuses a repository with a damaged configuration, or another user's; nothing else can be told then.
  await gitConfig(repository);
  const arrangement = await readArrangement(repository, findings);
  const survey: Survey = {
    ...arrangement,
    ...await surveyRemote(arrangement, findings, scratch, caller),
    findings,
    kept: arrangement.isSetUp ? await dataBranches(arrangement.clone) : [],
    local: await dataBranchTips(repository),
  };
  examineSetup(survey, holdsQuestionnaire(caller.cwd));
  const all = new Map<string, Examined | undefined>();
  for (
    const name of [...new Set([...survey.kept, ...survey.local.keys(), ...survey.published.keys()])].sort()
  ) {
    all.set(name, await findings.during(() => examineBranch(survey, name)));
  }
  const valid = [...all.values()].filter((branch) => branch !== undefined);
  for (const branch of valid) {
    examineWork(branch.records, branch.name, findings, caller.now());
    examineHomes(branch, all, findings);
    await findings.during(() => examineMerges(survey, branch, all));
  }
  await findings.during(() => examineOutboxes(survey));
  examineQueue(survey);
  examineMisfits(survey);
  await findings.during(() => examineHooks(survey, valid));
  return { questionnaires: valid.map(({ name }) => name), remote: survey.remote };
}

async function isDataWorktree(folder: string): Promise<boolean> {
  const own = repositoryAt(folder);
  return Boolean(own && (await currentBranch(own))?.startsWith(DATA_PREFIX));
}

async function examine(caller: Caller & ProjectLocation, findings: Findings, scratch: string) {
  const { cwd } = caller;
  const repository = findRepository(cwd);
  await findings.during(() => withLock(join(scratch, "lock"), "a new file", () => {}), "lock");
  // A questionnaire that `idd init` made needs no git.
  if (holdsQuestionnaire(cwd) && !await isDataWorktree(cwd)) {
    const records = await examineFiles(new Folder(cwd), findings);
    if (records !== undefined) examineWork(records, undefined, findings, caller.now());
    return { questionnaires: records === undefined ? [] : [cwd], remote: null };
  }
  if (!await hasUsableGit(cwd, findings)) return;
  if (repository !== undefined) return examineRepository(repository, caller, findings, scratch);
  findings.problem(
    "no-repository",
    `${cwd} is not in a git repository, and holds no questionnaire`,
    "Run `git init`, then `idd setup`.",
  );
}

export async function diagnose(
  caller: Caller & ProjectLocation,
  examineMore: (findings: Findings) => Promise<void>,
): Promise<Diagnosis> {
  const findings = new Findings();
  const scratch = host.makeTempFolder("idd-doctor-");
  try {
    const found = await findings.during(() => examine(caller, findings, scratch));
    if (found !== undefined) await findings.during(() => examineMore(findings));
    const { problems, notes } = findings;
    return { ok: problems.length === 0, problems, notes, questionnaires: [], remote: null, ...found };
  } finally {
    host.remove(scratch);
  }
}
