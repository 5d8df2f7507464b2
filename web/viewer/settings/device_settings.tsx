// The settings for this device's notifications: by Web Push, or else only while the page is open.
import type { VNode } from "preact";
import type { PushStatus } from "../../../lib/server/protocol.ts";
import { Button, Problem, useAction, useLayoutEffect, useState } from "../core.ts";
import { pushAction, turnPushOn, whyNoPush } from "./push_subscription.ts";

export interface DeviceSettingsProps {
  /** Whether the open page shows notifications itself. */
  isNotifying: boolean;
  onToggle(): void;
}

/** A checkbox that is ticked only once the browser and the server have agreed. */
function Switch({ isOn, onToggle, label }: { isOn: boolean; onToggle(): void; label: string }): VNode {
  const toggle = (event: Event) => {
    event.preventDefault();
    onToggle();
  };
  return (
    <label class="setting">
      <input type="checkbox" checked={isOn} onClick={toggle} />
      {label}
    </label>
  );
}

export function DeviceSettings({ isNotifying, onToggle }: DeviceSettingsProps): VNode {
  const [status, setStatus] = useState<PushStatus>();
  const [remark, setRemark] = useState(whyNoPush);
  const { isSaving, problem, run } = useAction();
  const isPushing = status?.isOn ?? false;
  const isAvailable = whyNoPush() === undefined;

  async function togglePush(): Promise<void> {
    setRemark(undefined);
    if (isPushing) return setStatus(await pushAction("off"));
    const result = await turnPushOn((status ?? await pushAction("status")).publicKey);
    if (typeof result === "string") return setRemark(result);
    setStatus(result);
    // The page would otherwise show each notification a second time.
    if (isNotifying) onToggle();
  }

  async function sendTest(): Promise<void> {
    const result = await pushAction("test");
    setStatus(result);
    setRemark(result.failure ? undefined : "The test was sent.");
  }

  useLayoutEffect(() => {
    // If this fails, turning it on asks again and shows why.
    if (isAvailable) pushAction("status").then((loaded) => setStatus((newer) => newer ?? loaded), () => {});
  }, []);

  return (
    <>
      {isAvailable && (
        <Switch
          isOn={isPushing}
          onToggle={() => run(togglePush)}
          label="On this device, even when the page is closed"
        />
      )}
      {isPushing
        ? <Button onClick={() => run(sendTest)}>Send a test to this device</Button>
        : <Switch isOn={isNotifying} onToggle={onToggle} label="In this browser, while the page is open" />}
      <p class="aside" role="status">{isSaving ? "One moment…" : remark}</p>
      <Problem problem={problem ?? (status?.failure && `The last notification failed: ${status.failure}.`)} />
    </>
  );
}
