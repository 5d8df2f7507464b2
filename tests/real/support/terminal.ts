// A program on a real terminal, in a tmux server of its own.
import { shellWord } from "../../../lib/model/text/text.ts";
import { type Folder, until } from "../../support/sandbox.ts";

export const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

export class Terminal {
  readonly #socket: string;

  constructor(readonly folder: Folder, readonly env: Record<string, string>) {
    this.#socket = `${folder.sandbox.path}/tmux-${crypto.randomUUID().slice(0, 8)}`;
  }

  async #tmux(...args: string[]) {
    return (await this.folder.spawn(["tmux", "-u", "-S", this.#socket, ...args], { env: this.env }).result)
      .stdout;
  }

  async start(command: string[]) {
    await this.#tmux(
      "new-session",
      "-d",
      "-x",
      "160",
      "-y",
      "100",
      `exec ${command.map(shellWord).join(" ")}`,
    );
  }

  screen() {
    return this.#tmux("capture-pane", "-p", "-J", "-S", "-");
  }

  /** Waits until the screen shows it. */
  async shows(pattern: RegExp) {
    await until(async () => pattern.test(await this.screen()), `${pattern} on the screen`);
  }

  /** Keys by tmux's names, such as `Down` and `C-c`. */
  async press(...keys: string[]) {
    await this.#tmux("send-keys", ...keys);
  }

  /** Moves to an entry of a dialog by the pattern that shows it as selected. A dialog drops keys that come as it opens. */
  async select(selected: RegExp, key = "Down") {
    await until(async () => {
      if (selected.test(await this.screen())) return true;
      await this.press(key);
      await sleep(500);
    }, `${selected} on the screen`);
  }

  async choose(selected: RegExp, key?: string) {
    await this.select(selected, key);
    await this.press("Enter");
  }

  /** Types a line. A client takes an Enter that follows at once for part of a paste. */
  async submit(text: string) {
    await this.press("-l", text);
    await until(async () => (await this.screen()).includes(text), `${text} on the screen`);
    await sleep(400);
    await this.press("Enter");
  }

  /** The process that the terminal runs; undefined once it has ended. */
  async pid() {
    return Number(await this.#tmux("display-message", "-p", "#{pane_pid}")) || undefined;
  }

  async close() {
    await this.#tmux("kill-server");
  }
}
