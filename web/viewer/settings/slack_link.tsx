// The part of the notification settings in which a person links their Slack account, by sending a code from there.
import type { VNode } from "preact";
import type { SlackLinkStatus } from "../../../lib/server/protocol.ts";
import type { RequestError } from "../client/requests.ts";
import { Problem, request, useLayoutEffect, useState } from "../core.ts";

const CHECK_EVERY_MS = 2000;

export function SlackLink(): VNode | null {
  const [status, setStatus] = useState<SlackLinkStatus>();
  const [problem, setProblem] = useState<RequestError>();
  const command = status?.command;

  async function send(action?: "link" | "unlink"): Promise<void> {
    setProblem(undefined);
    try {
      setStatus(await request<SlackLinkStatus>("slack", action && { action }));
    } catch (error) {
      setProblem(error as RequestError);
    }
  }

  useLayoutEffect(() => void send(), []);

  // The link is made in Slack, so the page looks for it for as long as it shows a code.
  useLayoutEffect(() => {
    if (command === undefined) return;
    const timer = setInterval(async () => {
      const latest = await request<SlackLinkStatus>("slack").catch(() => undefined);
      if (latest?.memberId !== undefined) setStatus(latest);
    }, CHECK_EVERY_MS);
    return () => clearInterval(timer);
  }, [command]);

  const isLinked = status?.memberId !== undefined;
  if (!isLinked && !status?.isAvailable) return null;
  const linkLabel = command === undefined ? "Link my Slack account" : "Get a new code";
  return (
    <>
      <h3>In Slack</h3>
      <p role="status">
        {isLinked && `Your account ${status.memberId} is linked. `}
        {!status.isAvailable && "This server is not connected to Slack at the moment."}
        {status.isAvailable && command === undefined &&
          "Questions come as direct messages, and you answer them there."}
        {command !== undefined &&
          "Send this command in Slack within ten minutes. Give it to nobody else."}
      </p>
      {command !== undefined && (
        <input
          class="field"
          aria-label="What to send in Slack"
          readOnly
          value={command}
          onFocus={(event) => event.currentTarget.select()}
        />
      )}
      <div class="actions">
        <button type="button" class="button" onClick={() => send(isLinked ? "unlink" : "link")}>
          {isLinked ? "Unlink" : linkLabel}
        </button>
      </div>
      <Problem problem={problem} />
    </>
  );
}
