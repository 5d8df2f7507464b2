// The entry point of the decisions' own script. Its files take values from the rest of the page only through core.ts,
// because any other import would be a second copy with a state of its own.
import { DecisionActions } from "./decision_actions.tsx";
import { DecisionsBar } from "./decisions_bar.tsx";
import { EarlierDecisions } from "./earlier_decisions.tsx";
import { RecordPane } from "./record_pane.tsx";

const decisionParts = { DecisionActions, DecisionsBar, EarlierDecisions, RecordPane };
export type DecisionParts = typeof decisionParts;

Object.assign(globalThis, { decisionsParts: decisionParts });
