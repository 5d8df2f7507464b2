// `idd doctor`: runs every check, starting with the machine and git and ending with each questionnaire's
// records. It changes nothing, and it assumes that any step may fail.
import * as v from "valibot";
import { Failure } from "../../errors.ts";
import { dataBranches } from "../../storage/branch/read_branch.ts";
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
  usesServer,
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
import { pathIn } from "../../storage/paths.ts";
import type { Caller } from "../../project/caller.ts";
import { needsUpgrade } from "../../project/upgrade.ts";
import type { ProjectLocation } from "../../project/project.ts";
import { type BranchLayout, layoutOfClone } from "../reconcile/branch_layout.ts";
import { examineBranch, type Examined, examineFiles } from "./data_branches.ts";
import { type DoctorFinding, Findings, listed } from "./findings.ts";
import { examineMerges } from "./merged_code.ts";
import { type Survey, surveyRemote } from "./survey.ts";
import { examineHomes, examineWork } from "./work_items.ts";
import { BranchStore } from "../../storage/branch/branch_store.ts";
import { attempt } from "../../storage/task.ts";

/** The result of `idd doctor`. */
export interface DoctorReport {
  ok: boolean;
  problems: DoctorFinding[];
  notes: DoctorFinding[];
  /** The data branches, or the plain folder, whose files are valid. */
  questionnaires: string[];
  remote: string | null;
}

/** idd needs `git repack --geometric`, which this version introduced. */
const MIN_GIT = { major: 2, minor: 32 };

async function hasUsableGit(cwd: string, findings: Findings): Promise<boolean> {
  const { code, stdout, errorText } = await runGitIn(cwd, ["version"]);
  const [version, major, minor] = /(\d+)\.(\d+)\S*/.exec(textOf(stdout)) ?? [];
  const isNewEnough = Number(major) === MIN_GIT.major
    ? Number(minor) >= MIN_GIT.minor
    : Number(major) > MIN_GIT.major;
  if (code === 0 && isNewEnough) return true;
  const message = version === undefined ? `git does not run: ${errorText}` : `git ${version} is too old`;
  findings.problem("git", message, `Install git ${MIN_GIT.major}.${MIN_GIT.minor} or later.`);
  return false;
}

/** Checks the merge hooks, if they are installed or if a per-branch questionnaire needs them. */
async function examineHooks(
  { repository, findings, defaultBranch }: Survey,
  validBranches: readonly Examined[],
) {
  const isCodeCheckout = repository.top !== undefined &&
    !(await currentBranch(repository))?.startsWith(DATA_PREFIX);
  if (!isCodeCheckout) return;
  const { problems } = await checkHooks(repository);
  if (problems.length === 0) {
    if (hooksFindIdd(repository)) return;
    const fix = "Install @debonet/idd in this project, or put idd on PATH.";
    return findings.problem("hooks", "the merge hooks find no idd to run, so they stop every merge", fix);
  }
  const perBranch = validBranches.find(({ name }) => name !== DATA_PREFIX + defaultBranch);
  if (perBranch === undefined && !hasHookFiles(repository)) return;
  const heading = perBranch === undefined
    ? `git does not run idd's hooks in ${HOOK_FOLDER}`
    : `a merge can leave ${perBranch.name} behind, as git does not run idd's hooks`;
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

/** Reports queued changes that idd moved aside because they could not be applied to the published records. */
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

function allBranchNames({ managedBranches, userTips, remoteTips }: Survey): string[] {
  return [...new Set([...managedBranches, ...userTips.keys(), ...remoteTips.keys()])].sort();
}

/** Checks that `idd setup` has run. A folder that holds a questionnaire's files does not need it. */
function examineSetup(survey: Survey, inQuestionnaireFolder: boolean): void {
  const { clone, isSetUp, remoteTips, remote, defaultBranch, findings } = survey;
  const shared = DATA_PREFIX + defaultBranch;
  if (needsUpgrade(clone)) {
    const message = "this clone holds what idd 0.1.0 stored";
    findings.note("upgrade", message, "Run `idd sync`, or any other command, to migrate it.");
  }
  const hasDamagedSettings = findings.problems.some(({ code }) => code === "settings");
  if (isSetUp && !allBranchNames(survey).includes(shared)) {
    findings.problem("no-setup", `the data branch ${shared} no longer exists`, "Run `idd setup`.");
  } else if (!isSetUp && !inQuestionnaireFolder && !hasDamagedSettings) {
    const waiting = remoteTips.size > 0 ? `, though ${remote} has a questionnaire to join` : "";
    findings.problem("no-setup", `\`idd setup\` has not run in this clone${waiting}`, "Run `idd setup`.");
  }
}

const SettingsSchema = v.object({
  setup: v.optional(v.object({ remote: v.nullable(Text), defaultBranch: Text })),
  owners: v.optional(v.record(v.string(), v.object({}))),
});

/** Reads the clone's settings. If they are damaged, it reports that and goes on as if there were none. */
async function readLayout(repository: Repository, findings: Findings): Promise<BranchLayout> {
  const layout = await findings.runCheck(() => {
    const settings = readSettings(repository);
    const problems = isObject(settings) ? problemsOf(SettingsSchema, settings) : ["must be a JSON object"];
    if (problems.length === 0) return layoutOfClone(openClone(repository));
    throw new Failure(listed(`${pathIn(cloneFolder(repository), "settings.json")} is damaged`, problems), {
      hint: "Repair that file, or delete it and run `idd setup`.",
    });
  }, "settings");
  return layout ?? layoutOfClone(cloneWith(repository, {}));
}

async function examineRepository(
  repository: Repository,
  caller: Caller & ProjectLocation,
  findings: Findings,
  tempFolder: string,
) {
  // This throws if git's configuration is damaged or the repository is another user's. No check can run then.
  await gitConfig(repository);
  const layout = await readLayout(repository, findings);
  const survey: Survey = {
    ...layout,
    ...await surveyRemote(layout, findings, tempFolder, caller),
    findings,
    managedBranches: layout.isSetUp ? await dataBranches(layout.clone) : [],
    userTips: await dataBranchTips(repository),
  };
  examineSetup(survey, holdsQuestionnaire(caller.cwd));
  // A branch maps to undefined if it exists but is invalid.
  const all = new Map<string, Examined | undefined>();
  for (const name of allBranchNames(survey)) {
    all.set(name, await findings.runCheck(() => examineBranch(survey, name)));
  }
  const validBranches = [...all.values()].filter((branch) => branch !== undefined);
  for (const branch of validBranches) {
    examineWork(branch.records, branch.name, findings, caller.now());
    examineHomes(branch, all, findings);
    await findings.runCheck(() => examineMerges(survey, branch, all));
  }
  await findings.runCheck(() => examineOutboxes(survey));
  examineQueue(survey);
  examineMisfits(survey);
  await findings.runCheck(() => examineHooks(survey, validBranches));
  return { questionnaires: validBranches.map(({ name }) => name), remote: survey.remote };
}

/** With a team server in place of a remote, the server looks after the branches. Only the way to it is checked. */
async function examineServer(repository: Repository, caller: Caller, findings: Findings) {
  const clone = openClone(repository);
  const failure = await attempt(() => new BranchStore(clone, "").refresh(caller));
  if (failure !== undefined) {
    const fix = failure.hint ?? "Check IDD_URL, and that this machine may reach that host.";
    findings.problem("unreachable", failure.message, fix);
  }
  return { questionnaires: await dataBranches(clone), remote: clone.remote! };
}

async function isDataWorktree(folder: string): Promise<boolean> {
  const repository = repositoryAt(folder);
  if (repository === undefined) return false;
  return (await currentBranch(repository))?.startsWith(DATA_PREFIX) ?? false;
}

async function examine(caller: Caller & ProjectLocation, findings: Findings, tempFolder: string) {
  const { cwd } = caller;
  const repository = findRepository(cwd);
  // Taking a lock in the temporary folder shows whether locks work on this machine.
  await findings.runCheck(() => withLock(join(tempFolder, "lock"), "a new file", () => {}), "lock");
  // A questionnaire that `idd init` made needs no git.
  if (holdsQuestionnaire(cwd) && !await isDataWorktree(cwd)) {
    const records = await examineFiles(new Folder(cwd), findings);
    if (records !== undefined) examineWork(records, undefined, findings, caller.now());
    return { questionnaires: records === undefined ? [] : [cwd], remote: null };
  }
  if (!await hasUsableGit(cwd, findings)) return;
  if (repository !== undefined && usesServer(repository)) return examineServer(repository, caller, findings);
  if (repository !== undefined) return examineRepository(repository, caller, findings, tempFolder);
  findings.problem(
    "no-repository",
    `${cwd} is not in a git repository, and holds no questionnaire`,
    "Run `git init`, then `idd setup`.",
  );
}

/** Runs all checks. `examineMore` adds those of higher layers, and runs only if there is a project to check. */
export async function diagnose(
  caller: Caller & ProjectLocation,
  examineMore: (findings: Findings) => Promise<void>,
): Promise<DoctorReport> {
  const findings = new Findings();
  const tempFolder = host.makeTempFolder("idd-doctor-");
  try {
    const found = await findings.runCheck(() => examine(caller, findings, tempFolder));
    if (found !== undefined) await findings.runCheck(() => examineMore(findings));
    const { problems, notes } = findings;
    return { ok: problems.length === 0, problems, notes, questionnaires: [], remote: null, ...found };
  } finally {
    host.remove(tempFolder);
  }
}
