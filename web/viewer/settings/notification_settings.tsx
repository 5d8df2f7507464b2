// The dialog in which a person on a team server chooses how to be notified of questions: by this browser, and at an
// address of their own, such as an ntfy topic.
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { NotificationSettings } from "../../../lib/server/protocol.ts";
import { request, type RequestError } from "../client/requests.ts";
import { closeDialog, Dialog } from "../components/dialog.tsx";
import { Problem } from "../components/problem.tsx";

const FORMATS = [
  { value: "", label: "Tell from the address" },
  { value: "ntfy", label: "ntfy" },
  { value: "slack", label: "Slack or Mattermost" },
  { value: "discord", label: "Discord" },
];

interface NotificationDialogProps {
  /** Whether this browser's own notifications are on. */
  isNotifying: boolean;
  onToggle(): void;
  onClose(): void;
}

function AddressForm({ hosts, onSave }: { hosts: string[]; onSave(choice: object): void }): VNode {
  const [address, setAddress] = useState("");
  const [format, setFormat] = useState("");
  const save = (event: Event) => {
    event.preventDefault();
    onSave({ address, format: format || undefined });
  };
  return (
    <form onSubmit={save}>
      <label class="field">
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
      <label class="field">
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

export function NotificationDialog({ isNotifying, onToggle, onClose }: NotificationDialogProps): VNode {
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

  function toggleBrowser(event: Event): void {
    // The box is ticked only once the browser has granted permission.
    event.preventDefault();
    onToggle();
  }

  useLayoutEffect(() => {
    send("notices");
  }, []);

  return (
    <Dialog title="Notifications" onClose={onClose}>
      <div class="notification-settings">
        <label class="setting">
          <input
            type="checkbox"
            checked={isNotifying}
            onClick={toggleBrowser}
          />
          In this browser, while the page is open
        </label>
        <h3>On your phone or in a chat</h3>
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
            <label class="setting">
              <input
                type="checkbox"
                checked={settings.onlyMine}
                onChange={(event) => send("notices", { onlyMine: event.currentTarget.checked })}
              />
              Only for questions that are addressed to me
            </label>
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
      </div>
      <div class="actions">
        <button type="button" class="button apart" onClick={closeDialog}>Close</button>
      </div>
    </Dialog>
  );
}
