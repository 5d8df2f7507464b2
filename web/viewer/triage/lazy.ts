// The forms that are in the triage script (script.ts).
import { lazyPartsOf } from "../lazy_parts.tsx";
import type { TriageParts } from "./script.ts";

const lazy = lazyPartsOf<TriageParts>("triage");

export const ConfirmForm = lazy("ConfirmForm");
export const TriageForm = lazy("TriageForm");
