// Shows why a request failed, or why a form cannot be sent.
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { InlineText } from "../../text.tsx";
import type { RequestError } from "../client/requests.ts";

/** Returns an error's message and hint as sentences. */
export function errorText({ message, hint }: RequestError): string {
  return `${message.replace(/\.?$/, ".")} ${hint}`.trim();
}

/** Shows the underlying message from git or the system, folded away. */
export function ErrorDetails({ text }: { text: string | undefined }): VNode | null {
  if (!text) return null;
  return (
    <details class="raw">
      <summary>Details</summary>
      <p>
        <InlineText text={text} />
      </p>
    </details>
  );
}

function problemText(problem: string | RequestError): string {
  if (typeof problem === "string") return problem;
  const reason = problem.hasRecovered
    ? "That did not go through, but the viewer is back: try again."
    : errorText(problem);
  return `${reason} What you typed is kept.`;
}

/** Why something was not saved. It may appear below the edge of the screen, so it brings itself into view. */
export function Problem({ problem = "" }: { problem: string | RequestError | undefined }): VNode {
  const line = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (problem) line.current!.scrollIntoView({ block: "nearest" });
  }, [problem]);
  return (
    <div ref={line} class="problem" role="alert">
      <InlineText text={problemText(problem)} />
      {typeof problem === "object" && <ErrorDetails text={problem.details} />}
    </div>
  );
}
