// The sync loop's rules, with targets that count their calls in place of git.
import { assertEquals, assertRejects } from "@std/assert";
import { Failure } from "../../lib/errors.ts";
import { delay } from "../../lib/host/signals.ts";
import { SyncLoop } from "../../lib/sync/sync_loop.ts";
import { until } from "../support/sandbox.ts";

const HOUR_MS = 3_600_000;

/** A remote that was fetched a moment ago. `onFetch` stands for what a fetch meets. */
function fakeRemote({ key = "main", onFetch = (_task) => {}, canCancelPolls = false } = {}) {
  const remote = { fetches: 0, publishes: 0, fetchedAt: Date.now() - 10 };
  const target = {
    key,
    canCancelPolls,
    remoteState: () => ({ fetchedAt: remote.fetchedAt }),
    async fetch(task, maxAgeMs) {
      const startedAt = Date.now();
      if (startedAt - remote.fetchedAt < maxAgeMs) return;
      remote.fetches++;
      await onFetch(task);
      remote.fetchedAt = startedAt;
    },
    publish: () => Promise.resolve(remote.publishes++),
  };
  return Object.assign(remote, { target });
}

/** Subscribes with pauses so long that only a poke or a wake starts a further round. */
function subscribe(loop, target, more = {}) {
  const stop = new AbortController();
  const rounds = [];
  const ended = loop.subscribe({
    target: () => Promise.resolve(target),
    pace: () => ({ roundMs: HOUR_MS, pollMs: HOUR_MS }),
    onRound: (failure) => void rounds.push(failure?.code ?? "in sync"),
    ...more,
  }, stop.signal);
  const leave = () => {
    stop.abort();
    return ended;
  };
  return { rounds, ended, leave, [Symbol.asyncDispose]: leave };
}

Deno.test("a poke makes one fetch for all subscribers, and a wake makes none", async () => {
  const loop = new SyncLoop();
  const remote = fakeRemote();
  await using first = subscribe(loop, remote.target);
  await using second = subscribe(loop, remote.target);
  await until(() => second.rounds.length === 1, "the second subscriber's first round");
  loop.wake();
  await until(() => second.rounds.length === 2, "the round after the wake");
  assertEquals(remote.fetches, 0);
  loop.poke();
  await until(() => second.rounds.length === 3, "the round after the poke");
  assertEquals(
    { fetches: remote.fetches, publishes: remote.publishes },
    { fetches: 1, publishes: first.rounds.length },
  );
});

Deno.test("a target that fails publishes nothing, and holds back no other", async () => {
  const loop = new SyncLoop();
  const onFetch = () => Promise.reject(new Failure("rewritten", { code: "purged" }));
  const broken = fakeRemote({ key: "feature", onFetch });
  broken.fetchedAt = 0;
  await using ofBroken = subscribe(loop, broken.target);
  await using ofSound = subscribe(loop, fakeRemote().target);
  await until(() => ofSound.rounds.length === 1, "a round for both");
  assertEquals(
    { broken: ofBroken.rounds.at(-1), publishes: broken.publishes, sound: ofSound.rounds.at(-1) },
    { broken: "purged", publishes: 0, sound: "in sync" },
  );
});

Deno.test("ticks go on while a fetch hangs, and only the last subscriber to leave ends the fetch", async () => {
  const loop = new SyncLoop();
  let fetchSignal;
  const remote = fakeRemote({ onFetch: ({ signal }) => delay(HOUR_MS, fetchSignal = signal) });
  remote.fetchedAt = 0;
  let ticks = 0;
  const first = subscribe(loop, remote.target);
  const second = subscribe(loop, remote.target, { onTick: () => void ticks++ });
  await until(() => remote.fetches === 1 && ticks >= 2, "ticks during the fetch");
  await first.leave();
  assertEquals(fetchSignal.aborted, false);
  await second.leave();
  assertEquals({ isAborted: fetchSignal.aborted, rounds: second.rounds }, { isAborted: true, rounds: [] });
});

Deno.test("a cancelled poll is no failure, and the queue is published after it", async () => {
  const loop = new SyncLoop();
  const remote = fakeRemote({ canCancelPolls: true, onFetch: ({ signal }) => delay(HOUR_MS, signal) });
  remote.fetchedAt = 0;
  await using subscription = subscribe(loop, remote.target);
  await until(() => remote.fetches === 1, "the poll");
  loop.cancelPoll();
  await until(() => subscription.rounds.length === 1, "the end of the round");
  assertEquals({ rounds: subscription.rounds, publishes: remote.publishes }, {
    rounds: ["in sync"],
    publishes: 1,
  });
});

Deno.test("an error in one subscriber ends its subscription, and no other", async () => {
  const loop = new SyncLoop();
  const { target } = fakeRemote();
  await using sound = subscribe(loop, target);
  const broken = subscribe(loop, target, { onRound: () => Promise.reject(new TypeError("inner")) });
  await assertRejects(() => broken.ended, TypeError, "inner");
  const before = sound.rounds.length;
  loop.wake();
  await until(() => sound.rounds.length > before, "a further round");
});
