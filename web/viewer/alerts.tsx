// What is wrong just now. It sits at the bottom, where appearing moves nothing.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Line } from "../text.tsx";
import { Details, troubleText } from "./parts.tsx";
import type { ListResponse } from "../../lib/server/protocol.ts";
import { act, type Trouble } from "./client/server.ts";
import { SetAsideAlert } from "./set_aside_alert.tsx";
import { say } from "./toast.tsx";

export function Alerts(
  { inbox, trouble, repo }: { inbox: ListResponse; trouble?: Trouble; repo?: string },
): VNode {
  const [isRetrying, setRetrying] = useState(false);
  const { unpublishedBecause, problems, repository, repositories } = inbox;
  const retry = async () => {
    setRetrying(true);
    await act("sync", {}, { repo }).then(() => say("In sync again"), () => say("Still not in sync"));
    setRetrying(false);
  };
  return (
    <footer class="alerts" aria-live="polite">
      {trouble && (
        <div class="alert">
          <div>
            <Line text={`${troubleText(trouble)} Your drafts are kept.`} />
            <Details text={trouble.details} />
          </div>
        </div>
      )}
      {!trouble && unpublishedBecause && (
        <div class="alert">
          <div>
            <b>Not in sync with {inbox.remote ?? "git"}.</b> Answers are kept here, and idd keeps trying.
            <Details text={unpublishedBecause} />
          </div>
          <button type="button" class="button" disabled={isRetrying} onClick={retry}>Retry now</button>
        </div>
      )}
      {inbox.setAside?.map((change) => <SetAsideAlert key={change.id} change={change} />)}
      {problems.length > 0 && (
        <div class="alert">
          <div>
            <b>Some questions may be missing or out of date.</b>{" "}
            <Line
              text={inbox.person === undefined ? "Run `idd doctor`." : "Tell whoever runs this server."}
            />
            <Details text={problems.join("\n")} />
          </div>
        </div>
      )}
      {repo && repository && repo.toLowerCase() !== repository.toLowerCase() && (
        <div class="alert">
          <div>That link is for {repo}, but this viewer shows {repository}.</div>
        </div>
      )}
      {repo && repositories?.every(({ isChosen }) => !isChosen) && (
        <div class="alert">
          <div>That link is for {repo}, which is not among your repositories here.</div>
        </div>
      )}
    </footer>
  );
}
