// The entry point of the script for acting on many questions at once. Its files take values from the rest of
// the page only through core.ts, because any other import would be a second copy with a state of its own.
import { ConfirmForm } from "./confirm_form.tsx";
import { TriageForm } from "./triage_form.tsx";

const triageParts = { ConfirmForm, TriageForm };
export type TriageParts = typeof triageParts;

Object.assign(globalThis, { triageParts });
