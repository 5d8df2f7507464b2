import { assertEquals } from "@std/assert";
import { waitForRefLock } from "../../lib/storage/git/abandoned_locks.ts";
import { sandbox } from "../support/sandbox.ts";

Deno.test("a lock on one of idd's refs that stays is removed, and the user's and the remote's are left", async () => {
  await using box = sandbox();
  const complaint = (
    lock: string,
  ) => (box.write(lock, ""), `Unable to create '${box.at(lock).path}': File exists.`);
  const ours = ".git/idd/repository.git/refs/local/idd-main.lock";
  const users = ".git/refs/heads/main.lock";
  assertEquals([await waitForRefLock(complaint(users)), box.has(users)], [false, true]);
  assertEquals([await waitForRefLock(`remote: ${complaint(ours)}`), box.has(ours)], [false, true]);
  assertEquals([await waitForRefLock(complaint(ours)), box.has(ours)], [true, false]);
});
