// Many agents and people in many clones, under faults. What idd acknowledged must be there at the end.
import { assert, assertEquals, equal } from "@std/assert";
import { seededRandom } from "../../bench/random.ts";
import { delay } from "../../lib/host/signals.ts";
import { holds, setHook } from "../support/remotes.ts";
import { BINARY_IDD, draft, type Folder, NODE_IDD, sandbox } from "../support/sandbox.ts";
import { pushSettled } from "../support/settled.ts";
import { FAULTS, SKEWED_CLOCK } from "./faults.ts";
import { loseBranch, purgeWhileOffline, type Secret } from "./operator.ts";
import { personOn, startTeamServer, startViewer } from "./people.ts";

export interface SoakOptions {
  seed: number;
  clones: number;
  agents: number;
  operations: number;
  /** How long a fault lasts; three times as long passes between two. */
  faultMs: number;
}

const KILL_CHANCE = 0.08;
const PURGES = 2;
/** The remote refuses every push that holds this word, as secret scanning would. */
const REFUSED_WORD = "hunter2";
const HOUR_MS = 3_600_000;

export async function soak({ seed, clones: cloneCount, agents, operations, faultMs }: SoakOptions) {
  await using box = sandbox();
  await using cleanup = new AsyncDisposableStack();
  const remote = await box.remote();
  // A remote that a real host keeps is not packed in the middle of a push.
  await remote.git("config", "receive.autoGc", "false");
  const address = box.at("address.git");
  Deno.symlinkSync(remote.path, address.path);
  const disk = box.folder("disk");
  const mounted = await box.spawn(["sh", "-c", "mount -t tmpfs -o size=400m tmpfs disk"]).result;
  const smallDisk = mounted.code === 0 ? disk : undefined;
  if (smallDisk) cleanup.defer(async () => void await box.spawn(["umount", "-l", "disk"]).result);
  box.write("skew.cjs", SKEWED_CLOCK);

  const clones: Folder[] = [];
  for (let number = 0; number < cloneCount; number++) {
    clones.push(await box.clone(address, number === 0 ? "disk/clone0" : `clone${number}`));
    await clones[number].git("remote", "set-url", "origin", address.path);
    await clones[number].ok(["setup", "--remote", "origin"]);
  }

  const secrets: Secret[] = [];
  for (let number = 0; number < PURGES; number++) {
    const text = `Secret number ${number}`;
    const { id } = await clones[1].json(["ask"], { stdin: draft(text) });
    await clones[1].ok(["withdraw", id]);
    secrets.push({ id, text });
  }
  await box.ok(["team", "add", address.path, "--name", "soak/shop"]);
  // The crowd's first commit seals these.
  await pushSettled(remote, 230);
  const refuse = "echo 'GH013: secrets are not allowed to be pushed'; exit 1";
  setHook(remote, "update", `if git grep -q ${REFUSED_WORD} $3; then ${refuse}; fi`);
  remote.write("pushed", "");
  setHook(remote, "post-receive", "read old new ref; echo $new >>pushed");
  const pushedCommits = () => remote.read("pushed").split("\n").filter(Boolean);
  /** By purged text, how many pushes there had been when its purge was acknowledged. */
  const purgedAt = new Map<string, number>();

  const acknowledged = {
    questions: new Set<string>(),
    answers: [] as string[],
    comments: [] as string[],
    thoughts: new Set<string>(),
    done: new Set<string>(),
  };
  const takers = new Map<string, string>();
  const tally: Record<string, number> = {};
  const count = (what: string) => tally[what] = (tally[what] ?? 0) + 1;
  let remaining = operations;
  let isBranchLost = false;
  let takesUnderWay = 0;
  let branchRestoredAt = 0;
  // Only a lost branch may stop a clone. A command can outlast the repair, so what counts is when it began.
  const isForeseen = (outcome: string, startedAt: number) =>
    !/invalid|bug|locked/.test(outcome) &&
    (isBranchLost || startedAt < branchRestoredAt || outcome !== "purged");

  async function agent(number: number) {
    const random = seededRandom(seed + number);
    const session = `agent-${number}`;
    const cloneNumber = number % cloneCount;
    const clone = clones[cloneNumber];
    const skew = [0, 0, HOUR_MS, -30 * HOUR_MS][cloneNumber % 4];
    const env = {
      IDD_SESSION: session,
      IDD_GIT_TIMEOUT: "5",
      IDD_TEST_SKEW_MS: `${skew}`,
      NODE_OPTIONS: `--require ${box.path}/skew.cjs`,
    };
    const idd = async (args: string[], stdin?: unknown) => {
      const program = skew === 0 && random() < 0.5 ? BINARY_IDD : NODE_IDD;
      const startedAt = Date.now();
      const running = clone.start([...args, "--json"], { stdin, env, program });
      const kills = random() < KILL_CHANCE;
      const timer = kills ? setTimeout(() => running.kill(), random() * 100 * agents) : undefined;
      const result = await running.result;
      clearTimeout(timer);
      assert(
        [0, 1, 2, 3].includes(result.code) || kills,
        `idd ${args.join(" ")} exited ${result.code}\n${result.stderr}`,
      );
      const outcome = result.code === 0
        ? "ok"
        : result.code > 3
        ? "killed"
        : result.json.error?.code ?? (result.json.refused ? "refused" : "still open");
      assert(isForeseen(outcome, startedAt), `idd ${args.join(" ")}\n${result.stderr}`);
      count(`${args[0]}: ${outcome}`);
      return result.code === 0 ? result.json : undefined;
    };
    const someQuestion = () =>
      [...acknowledged.questions].slice(-8)[Math.floor(random() * Math.min(8, acknowledged.questions.size))];

    // Faults can defeat every take of a short run, which then goes on until one succeeds.
    for (let step = 0; remaining-- > (takers.size === 0 ? -operations : 0); step++) {
      const roll = random();
      const words = `${session} ${step}`;
      const id = someQuestion();
      if (roll < 0.3 || id === undefined) {
        const replaces = id !== undefined && roll < 0.02 ? ["--replaces", id] : [];
        const asked = await idd(
          roll > 0.26 ? ["add"] : ["ask", ...replaces],
          draft(roll < 0.05 ? `Common ${step}` : words),
        );
        if (asked) acknowledged.questions.add(asked.id);
      } else if (roll < 0.5) {
        if (
          await idd([
            "reply",
            id,
            random() < 0.5 ? "A" : "B",
            "--note",
            words,
            ...roll < 0.32 ? ["--change"] : [],
          ])
        ) acknowledged.answers.push(words);
      } else if (roll < 0.55) {
        if (await idd(["comment", id, words])) acknowledged.comments.push(words);
      } else if (roll < 0.6) {
        const thought = await idd(["think", words]);
        if (thought) acknowledged.thoughts.add(thought.id);
      } else if (roll < 0.63) {
        // The person in the last clone's viewer would answer a refused question, and be set aside with it.
        const text = `${REFUSED_WORD} ${words}`;
        if (roll < 0.615 || cloneNumber === cloneCount - 1) await idd(["think", text]);
        else await idd(["ask"], draft(text));
      } else if (roll < 0.82) {
        // A claim exists only on the remote, so nothing can honour one while the remote has lost it.
        while (isBranchLost) await delay(100);
        takesUnderWay++;
        const item = await idd(["inbox", "--take"]).finally(() => takesUnderWay--);
        if (item === undefined) continue;
        assert(!takers.has(item.id), `${item.id} was taken by ${takers.get(item.id)} and by ${session}`);
        takers.set(item.id, session);
        if (remaining-- > 0 && await idd(["done", item.id])) acknowledged.done.add(item.id);
      } else {await idd(
          roll < 0.86 ? ["show", id, "--timeout", "0.5"] : roll < 0.93 ? ["sync"] : ["list", "--limit", "1"],
        );}
    }
  }

  async function person(number: number, start: Parameters<typeof personOn>[0]) {
    const random = seededRandom(seed - number - 1);
    await using viewer = await personOn(start);
    for (let step = 0; remaining-- > 0; step++, await delay(60 * agents)) {
      const note = `person-${number} ${step}`;
      const startedAt = Date.now();
      const outcome = await viewer.answerOne(random, note);
      assert(isForeseen(outcome, startedAt), `the viewer answered ${outcome}`);
      if (outcome === "ok") acknowledged.answers.push(note);
      count(`person ${number}: ${outcome}`);
    }
  }

  /** At even intervals: a purge, a rewound branch, another purge and a deleted branch. */
  async function operator() {
    const scene = { box, remote, clones };
    const incidents = 2 * PURGES;
    const waitForIncident = async (number: number) => {
      while (remaining > operations * (1 - (number + 1) / (incidents + 1))) await delay(100);
    };
    for (const [turn, secret] of secrets.entries()) {
      await waitForIncident(2 * turn);
      await purgeWhileOffline(scene, secret, seed + turn);
      purgedAt.set(secret.text, pushedCommits().length);
      count("fault: a purge while a clone is offline");

      await waitForIncident(2 * turn + 1);
      const how = (seed + turn) % 2 === 0 ? "deleted" : "rewound";
      isBranchLost = true;
      try {
        while (takesUnderWay > 0) await delay(100);
        await loseBranch(scene, how);
      } finally {
        isBranchLost = false;
        branchRestoredAt = Date.now();
      }
      count(`fault: the branch is ${how}`);
    }
  }

  async function mischief() {
    const random = seededRandom(seed);
    const faults = Object.entries(FAULTS);
    for (let turn = seed; remaining > 0; turn++) {
      await delay(3 * faultMs);
      const [name, start] = faults[turn % faults.length];
      const end = start({
        remote,
        address: address.path,
        smallDisk,
        clone: clones[Math.floor(random() * cloneCount)],
      });
      if (end === undefined) continue;
      count(`fault: ${name}`);
      await delay(faultMs);
      end();
    }
  }

  const actors = [
    mischief(),
    operator(),
    person(0, () => startViewer(clones.at(-1)!)),
    person(1, () => startTeamServer(box)),
    ...Array.from({ length: agents }, (_, number) => agent(number)),
  ];
  await Promise.allSettled(actors.map((actor) => actor.catch(() => remaining = -operations)));
  await Promise.all(actors);

  // No repair: one round publishes what each clone holds, and a second spreads it.
  const server = await startTeamServer(box);
  assertEquals((await server.call("sync", {})).error, undefined);
  await server.stop();
  for (const clone of [...clones, ...clones]) await clone.ok(["sync"]);
  const tip = await remote.git("rev-parse", "idd-main");
  // What the remote has refused stays visible, but only in its own clone.
  const listedIn = async (clone: Folder) =>
    (await clone.json(["list", "--state", "all"])).filter(({ title }) => !title.includes(REFUSED_WORD));
  const listed = await listedIn(clones[0]);
  for (const clone of clones) {
    assertEquals(await clone.ok(["check"]), "idd: ok");
    assertEquals((await clone.json(["sync"])).commit, tip);
    const { setAside } = await clone.json(["refused"]);
    assertEquals(
      setAside.filter(({ reason }) => !reason.includes("secrets")),
      [],
      "set aside for no fault of their own",
    );
    const rows = await listedIn(clone);
    assertEquals(
      rows.filter((row) => !listed.some((other) => equal(row, other))),
      [],
      `only ${clone.path} lists these`,
    );
    assertEquals(rows.map(({ id }) => id), listed.map(({ id }) => id));
    assertEquals(await holds(clone, "Secret number"), false, `${clone.path} holds purged text`);
  }
  // Read with no help from idd: each sealed file has a member for each live file.
  const files = Object.entries(
    (await box.clone(remote, "data", "--branch", "idd-main")).at("idd").snapshot(),
  );
  const sealed = files.filter(([path]) => path.startsWith("sealed/")).map(([, text]) => JSON.parse(text));
  const stored = (name: string) =>
    [...sealed.map((file) => file[name]), JSON.parse(new Map(files).get(`${name}.json`) ?? "[]")]
      .flatMap((content = []) =>
        Array.isArray(content) ? content : Object.entries(content).map(([id, value]) => ({ id, ...value }))
      );
  const missing = (
    expected: Iterable<string>,
    found: string[],
  ) => [...new Set(expected).difference(new Set(found))];
  const questions = [...stored("questions"), ...stored("history").map(({ question }) => question)];
  const notes = [...stored("answers"), ...stored("conflicts")].map(({ note }) => note);
  const handled = stored("activity").filter(({ handledAt }) => handledAt).map(({ id }) => id);
  assertEquals({
    questions: missing(acknowledged.questions, questions.map(({ id }) => id)),
    answers: missing(acknowledged.answers, notes),
    thoughts: missing(acknowledged.thoughts, stored("thoughts").map(({ id }) => id)),
    comments: missing(
      acknowledged.comments,
      stored("activity").flatMap(({ comments = [] }) => comments).map(({ text }) => text),
    ),
    done: missing(acknowledged.done, handled),
  }, { questions: [], answers: [], thoughts: [], comments: [], done: [] });
  for (const [text, pushes] of purgedAt) {
    const later = [tip, ...pushedCommits().slice(pushes)];
    const search = ["log", "--root", "-m", "--no-patch", "--format=%H", `-S${text}`];
    assertEquals(await remote.git(...search, ...later), "", `a commit after its purge holds "${text}"`);
  }
  return {
    tally,
    questions: questions.length,
    answers: acknowledged.answers.length,
    taken: takers.size,
    sealedFiles: sealed.length,
  };
}
