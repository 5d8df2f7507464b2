// Tracks an action that a button posts to the server.
import { useState } from "preact/hooks";
import type { RequestError } from "./requests.ts";

export interface ActionState {
  isSaving: boolean;
  /** Why the last attempt failed. */
  problem?: RequestError;
  /** Runs `action`, unless an earlier one is still running. */
  run(action: () => Promise<void>): Promise<void>;
}

export function useAction(): ActionState {
  const [isSaving, setSaving] = useState(false);
  const [problem, setProblem] = useState<RequestError>();
  async function run(action: () => Promise<void>): Promise<void> {
    if (isSaving) return;
    setSaving(true);
    setProblem(undefined);
    try {
      await action();
    } catch (error) {
      setProblem(error as RequestError);
    }
    setSaving(false);
  }
  return { isSaving, problem, run };
}
