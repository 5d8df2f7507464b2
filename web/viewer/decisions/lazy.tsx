// Draws the components that are in the decisions' own script (script.ts), and loads that script when one is first needed.
import { lazyPartsOf } from "../lazy_parts.tsx";
import type { DecisionParts } from "./script.ts";

const lazy = lazyPartsOf<DecisionParts>("decisions");

export const DecisionActions = lazy("DecisionActions");
export const DecisionsBar = lazy("DecisionsBar");
export const EarlierDecisions = lazy("EarlierDecisions");
export const RecordPane = lazy("RecordPane");
