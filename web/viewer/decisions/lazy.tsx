// Draws the components that are in the decisions' own script (script.ts), and loads that script when one is first needed.
import type { ComponentProps, FunctionComponent, VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { loadScript } from "../../load_script.ts";
import * as core from "../core.ts";
import type { DecisionParts } from "./script.ts";

/** The two scripts reach each other through these global variables. */
const shared: { viewerCore: unknown; decisionParts?: DecisionParts } = Object.assign(globalThis, {
  viewerCore: core,
});

function lazy<Name extends keyof DecisionParts>(
  name: Name,
): FunctionComponent<ComponentProps<DecisionParts[Name]>> {
  return (props): VNode | null => {
    const [isLoaded, setLoaded] = useState<boolean>();
    const Part = shared.decisionParts?.[name] as FunctionComponent | undefined;
    // This runs at every render, so a load that failed is tried again once the server is back.
    useLayoutEffect(() => {
      if (Part === undefined) loadScript("decisions").then(setLoaded);
    });
    if (Part !== undefined) return <Part {...props} />;
    return isLoaded === false ? <p class="cut-off">A part of the page did not load. Reload it.</p> : null;
  };
}

export const DecisionActions = lazy("DecisionActions");
export const DecisionsBar = lazy("DecisionsBar");
export const EarlierDecisions = lazy("EarlierDecisions");
export const RecordPane = lazy("RecordPane");
