// The alerts about what is wrong at the moment, such as a lost connection or a failed push. They are at the bottom
// of the page, so that nothing moves when one appears.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ListResponse } from "../../../lib/server/protocol.ts";
import { InlineText } from "../../text.tsx";
import { SetAsideAlert } from "./set_aside_alert.tsx";
import { postAction, type RequestError } from "../client/requests.ts";
import { ErrorDetails, errorText } from "../components/problem.tsx";
import { showToast } from "../components/toast.tsx";

interface AlertsProps {
  list: ListResponse;
  /** Why the list could not be reloaded. */
  error?: RequestError;
  /** The repository that the page's address names. */
  repo?: string;
}

export function Alerts({ list, error, repo }: AlertsProps): VNode {
  const [isRetrying, setRetrying] = useState(false);
  const { unpublishedBecause, problems, repository, repositories } = list;
  const retry = async () => {
    setRetrying(true);
    try {
      await postAction("sync", {}, { repo });
      showToast("In sync again");
    } catch {
      showToast("Still not in sync");
    }
    setRetrying(false);
  };
  return (
    <footer class="alerts" aria-live="polite">
      {error && (
        <div class="alert">
          <div>
            <InlineText text={`${errorText(error)} Your drafts are kept.`} />
            <ErrorDetails text={error.details} />
          </div>
        </div>
      )}
      {!error && unpublishedBecause && (
        <div class="alert">
          <div>
            <b>Not in sync with {list.remote ?? "git"}.</b> Answers are kept here, and idd keeps trying.
            <ErrorDetails text={unpublishedBecause} />
          </div>
          <button type="button" class="button" disabled={isRetrying} onClick={retry}>Retry now</button>
        </div>
      )}
      {list.setAside?.map((change) => <SetAsideAlert key={change.id} change={change} />)}
      {problems.length > 0 && (
        <div class="alert">
          <div>
            <b>Some questions may be missing or out of date.</b>{" "}
            <InlineText
              text={list.person === undefined ? "Run `idd doctor`." : "Tell whoever runs this server."}
            />
            <ErrorDetails text={problems.join("\n")} />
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
