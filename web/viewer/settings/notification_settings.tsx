// The notification settings that only a team server has: an address of the person's own, such as an ntfy topic, and
// which questions they want.
import type { VNode } from "preact";
import type { NotificationSettings } from "../../../lib/server/protocol.ts";
import type { RequestError } from "../client/requests.ts";
import { Problem, request, useLayoutEffect, useState } from "../core.ts";

const FORMATS = [
  { value: "", label: "Tell from the address" },
  { value: "ntfy", label: "ntfy" },
  { value: "slack", label: "Slack or Mattermost" },
  { value: "discord", label: "Discord" },
];

function AddressForm({ hosts, onSave }: { hosts: string[]; onSave(choice: object): void }): VNode {
  const [address, setAddress] = useState("");
  const [format, setFormat] = useState("");
  const save = (event: Event) => {
    event.preventDefault();
    onSave({ address, format: format || undefined });
  };
  return (
    <form onSubmit={save}>
      <label class="labelled">
        An ntfy topic, or a Slack or Discord webhook
        <input
          inputMode="url"
          required
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          placeholder="https://ntfy.sh/a-name-nobody-would-guess"
          value={address}
          onInput={(event) => setAddress(event.currentTarget.value)}
        />
      </label>
      <label class="labelled">
        Kind of service
        <select value={format} onChange={(event) => setFormat(event.currentTarget.value)}>
          {FORMATS.map(({ value, label }) => <option key={value} value={value}>{label}</option>)}
        </select>
      </label>
      <p class="aside">Questions' titles are sent there. This server can send to {hosts.join(", ")}.</p>
      <div class="actions">
        <button type="submit" class="button primary">Save</button>
      </div>
    </form>
  );
}

export function TeamNotificationSettings(): VNode {
  const [settings, setSettings] = useState<NotificationSettings>();
  const [problem, setProblem] = useState<RequestError>();
  const [test, setTest] = useState<"sending" | "sent">();

  /** Every one of these routes responds with the current settings. Returns undefined if the request failed. */
  async function send(path: string, body?: object): Promise<NotificationSettings | undefined> {
    setProblem(undefined);
    setTest(undefined);
    try {
      const updated = await request<NotificationSettings>(path, body);
      setSettings(updated);
      return updated;
    } catch (error) {
      setProblem(error as RequestError);
    }
  }

  async function sendTest(): Promise<void> {
    const sending = send("notices/test", {});
    setTest("sending");
    const updated = await sending;
    setTest(updated && !updated.failure ? "sent" : undefined);
  }

  useLayoutEffect(() => {
    send("notices");
  }, []);

  return (
    <>
      {settings && (
        <label class="setting">
          <input
            type="checkbox"
            checked={settings.onlyMine}
            onChange={(event) => send("notices", { onlyMine: event.currentTarget.checked })}
          />
          Only for questions that are addressed to me
        </label>
      )}
      <h3>In another app or a chat</h3>
      {settings && !settings.host && (
        <AddressForm
          hosts={settings.allowedHosts}
          onSave={(choice) => send("notices", choice)}
        />
      )}
      {settings?.host && (
        <>
          <p>
            Notifications go to your address at <b>{settings.host}</b>.
          </p>
          <div class="actions">
            <button type="button" class="button" disabled={test === "sending"} onClick={sendTest}>
              Send a test
            </button>
            <button type="button" class="button" onClick={() => send("notices", { address: null })}>
              Remove the address
            </button>
          </div>
          <p class="aside" role="status">{test === "sent" && "The test was sent."}</p>
        </>
      )}
      <Problem
        problem={problem ?? (settings?.failure && `The last notification failed: ${settings.failure}.`)}
      />
    </>
  );
}
