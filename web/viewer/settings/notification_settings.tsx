// How a person of a team server is told of questions: by this browser, and at an address of their own.
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { NotificationSettings } from "../../../lib/server/protocol.ts";
import { closeDialog, Dialog, Problem } from "../parts.tsx";
import { request, type Trouble } from "../client/server.ts";

const FORMATS = [["", "Tell from the address"], ["ntfy", "ntfy"], ["slack", "Slack or Mattermost"], [
  "discord",
  "Discord",
]];

interface NoticeDialogProps {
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
          {FORMATS.map(([value, label]) => <option key={value} value={value}>{label}</option>)}
        </select>
      </label>
      <p class="aside">Questions' titles are sent there. This server can send to {hosts.join(", ")}.</p>
      <div class="actions">
        <button type="submit" class="button primary">Save</button>
      </div>
    </form>
  );
}

export function NoticeDialog({ isNotifying, onToggle, onClose }: NoticeDialogProps): VNode {
  const [settings, setSettings] = useState<NotificationSettings>();
  const [problem, setProblem] = useState<Trouble>();
  const [test, setTest] = useState<"sending" | "sent">();
  const send = (path: string, body?: object) => {
    setProblem(undefined);
    setTest(undefined);
    return request<NotificationSettings>(path, body).then(
      (now) => (setSettings(now), now),
      (trouble) => void setProblem(trouble),
    );
  };
  const sendTest = async () => {
    const sending = send("notices/test", {});
    setTest("sending");
    const now = await sending;
    setTest(now && !now.failure ? "sent" : undefined);
  };
  useLayoutEffect(() => void send("notices"), []);

  return (
    <Dialog title="Notifications" onClose={onClose}>
      <div class="notice-settings">
        <label class="setting">
          <input
            type="checkbox"
            checked={isNotifying}
            onClick={(event) => (event.preventDefault(), onToggle())}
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
