// A project with phases, and an agent and a person who go through its interview in this process.
import { assert, assertEquals, assertRejects } from "@std/assert";
import shipped from "../../commands/_index.ts";
import { Refusal } from "../../lib/errors.ts";
import { enter, invoke } from "../../lib/registry/invoke.ts";
import { createRegistry } from "../../lib/registry/registry.ts";
import type { Report } from "../../plugins/discuss/interview/report/report.ts";
import { BRANCH_HASH, type Folder, type Sandbox } from "./sandbox.ts";
import { ALL_PERMISSIONS, LOCAL_PERSON } from "../../lib/project/actor.ts";

export const ROADMAP = ["Catalog", "Search", "Sign in", "Carts"].map((name, index) =>
  `### Phase ${index + 1}: ${name}\n- **Slug:** ${
    name.toLowerCase().replace(" ", "-")
  }\n- **Goal:** ${name} for shoppers\n`
).join("\n");
export const CONTEXT = ".jdi/phases/carts/CONTEXT.md";

export function area(title: string, options = ["7 days", "30 days", "For ever"]) {
  return { title, body: "It changes the schema.", options, recommended: "B" };
}

export const item = (name: string) => ({ text: `${name} exists`, verify: `test -f ${name}` });

export function dodFile(auto: readonly string[], manual: readonly string[] = []) {
  return [
    "## Definition of Done",
    "### Auto-verifiable",
    ...auto.map((verify, index) => `- [ ] Check ${index + 1}\n      **Verify:** ${verify}`),
    "### Manual",
    ...manual.map((text) =>
      `- [ ] ${text}\n      **Verify:** human confirmation required\n      **Evidence:** a photo`
    ),
    "",
  ].join("\n");
}

export class Shop {
  readonly #settings;

  constructor(readonly folder: Folder) {
    const signal = new AbortController().signal;
    this.#settings = {
      registry: createRegistry(shipped),
      via: "cli" as const,
      actor: LOCAL_PERSON,
      permissions: ALL_PERMISSIONS,
      cwd: folder.path,
      signal,
      progress() {},
    };
  }

  /** A plain folder, so that no step pays for git. */
  static async in(box: Sandbox, name = "shop") {
    const shop = new Shop(box.folder(name));
    await shop.run("init", { title: "Questions", branchHash: BRANCH_HASH });
    shop.folder.write(".jdi/ROADMAP.md", ROADMAP);
    return shop;
  }

  context() {
    return enter(this.#settings, "read", { plugin: "discuss" });
  }

  // deno-lint-ignore no-explicit-any
  async run(name: string, input: object = {}): Promise<any> {
    return (await invoke(name, input, this.#settings)).result;
  }

  discuss(document?: object, flags: object = {}): Promise<Report> {
    return this.run("discuss", { phase: "carts", ...document && { document }, ...flags });
  }

  /** The person answers the question that the interview waits for, and the agent runs again. */
  async answer(key: string, note = "") {
    const { id, options } = (await this.discuss()).question!;
    const others = (await this.run("list", { state: ["open"] })).filter((open) => open.id !== id);
    assert(
      others.every(({ title }) => /^Definition of Done,|not measurable/.test(title)),
      "only candidates are open beside it",
    );
    await this.run("reply", { id, ...options.length === 0 ? { text: key } : { key, note } });
    return this.discuss();
  }

  form(report: Report, form: object) {
    assertEquals(report.status, "needs-form");
    return this.discuss({ for: (report.next.document as { for: string }).for, ...form });
  }

  review(report: Report, changes: object = {}) {
    assertEquals(report.status, "needs-review");
    return this.discuss({ for: (report.next.document as { for: string }).for, ...changes });
  }

  /** The person changes an answer, and the agent runs again. */
  async correct({ question }: Report, key: string, note = "") {
    await this.run("reply", { id: question!.id, key, note, change: true });
    return this.discuss();
  }

  /** Gives the refusal's lines, having seen that nothing was written. */
  async refusal(name: string, input: object) {
    const before = this.folder.snapshot();
    const error = await assertRejects(() => this.run(name, input), Refusal) as Refusal;
    assertEquals(this.folder.snapshot(), before);
    return error.message.split("\n");
  }
}
