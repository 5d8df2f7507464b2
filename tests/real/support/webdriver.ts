// Firefox and WebKit, through the few WebDriver commands that the tests need.
import { assert } from "@std/assert";
import { type Sandbox, until } from "../../support/sandbox.ts";
import { freePort, serverPath } from "./servers.ts";

const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";
export const KEYS = { control: "\uE009", down: "\uE015", enter: "\uE007", escape: "\uE00C" };

/** The tests have no network. Firefox is told so, or it would keep trying its maker's services. */
const FIREFOX_PREFERENCES = {
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "dom.push.connection.enabled": false,
};

const ENGINES = {
  async Firefox(box: Sandbox, port: number, preferences: object) {
    const { stdout } = await box.spawn(["sh", "-c", "command -v firefox-esr || command -v firefox"]).result;
    assert(stdout, "These tests need Firefox (apt-get install firefox-esr).");
    const driver = box.spawn([serverPath("geckodriver"), "--host=127.0.0.1", `--port=${port}`]);
    const options = {
      binary: stdout.trim(),
      args: ["-headless"],
      prefs: { ...FIREFOX_PREFERENCES, ...preferences },
    };
    return { driver, capabilities: { alwaysMatch: { "moz:firefoxOptions": options } } };
  },
  async WebKit(box: Sandbox, port: number) {
    const screen = box.spawn([
      "Xvfb",
      "-displayfd",
      "1",
      "-nolisten",
      "tcp",
      "-nolisten",
      "unix",
      "-screen",
      "0",
      "1280x900x24",
    ]);
    await until(() => screen.stdout.endsWith("\n") || assert(!screen.ended, screen.stderr), "a display");
    const env = { DISPLAY: `:${screen.stdout.trim()}`, NO_AT_BRIDGE: "1", GTK_A11Y: "none" };
    return {
      driver: box.spawn(["WebKitWebDriver", "--host=127.0.0.1", `--port=${port}`], { env }),
      capabilities: {},
    };
  },
};

export const ENGINE_NAMES = Object.keys(ENGINES) as (keyof typeof ENGINES)[];

/** Use with `await using`. */
export async function startBrowser(box: Sandbox, engine: keyof typeof ENGINES, preferences = {}) {
  const port = freePort();
  const { driver, capabilities } = await ENGINES[engine](box, port, preferences);
  let base = `http://127.0.0.1:${port}`;
  const send = async (method: string, path: string, body?: object) => {
    // The limit only ends a test whose page has hung.
    const response = await fetch(base + path, {
      signal: AbortSignal.timeout(90_000),
      method,
      headers: { "content-type": "application/json" },
      body: body && JSON.stringify(body),
    });
    const { value } = await response.json();
    assert(response.ok, `${path}: ${value?.error}: ${value?.message}`);
    return value;
  };
  await until(
    () => (assert(!driver.ended, driver.stderr), send("GET", "/status").catch(() => false)),
    engine,
  );
  base += `/session/${(await send("POST", "/session", { capabilities })).sessionId}`;

  const evaluate = (script: (...args) => unknown, ...args: unknown[]) =>
    send("POST", "/execute/sync", { script: `return (${script})(...arguments)`, args });
  /** Waits for a visible element that matches the selector and holds the text. */
  const find = (selector: string, text = "") =>
    until(
      () =>
        evaluate(
          (selector, text) =>
            [...document.querySelectorAll(selector)]
              .find((element) => element.getClientRects().length > 0 && element.textContent.includes(text)),
          selector,
          text,
        ),
      `${selector} with "${text}"`,
    );
  const act = async (selector: string, text: string, action: string, body = {}) =>
    send("POST", `/element/${(await find(selector, text))[ELEMENT]}/${action}`, body);
  return {
    evaluate,
    find,
    goto: (url: string) => send("POST", "/url", { url }),
    reload: () => send("POST", "/refresh", {}),
    resize: (width: number, height: number) => send("POST", "/window/rect", { width, height }),
    click: (selector: string, text = "") => act(selector, text, "click"),
    type: (selector: string, text: string) => act(selector, "", "value", { text }),
    /** Holds the keys down together. */
    press(...keys: string[]) {
      const each = (type: string) => keys.map((value) => ({ type, value }));
      const actions = [...each("keyDown"), ...each("keyUp").reverse()];
      return send("POST", "/actions", { actions: [{ type: "key", id: "keyboard", actions }] });
    },
    [Symbol.asyncDispose]: () => send("DELETE", ""),
  };
}
