// Draws components that are in a script of their own, and loads that script when one is first needed.
import type { FunctionComponent, VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { loadScript } from "../load_script.ts";
import * as core from "./core.ts";

/** The scripts reach each other through global variables. One named `x` puts its components in `xParts`. */
const shared = Object.assign(globalThis, { viewerCore: core }) as unknown as Record<
  string,
  Record<string, FunctionComponent> | undefined
>;

/** Returns a function that gives a stand-in for one of the script's components. */
export function lazyPartsOf<Parts extends Record<keyof Parts, (props: never) => unknown>>(script: string) {
  return <Name extends keyof Parts & string>(name: Name): FunctionComponent<Parameters<Parts[Name]>[0]> =>
  (props): VNode | null => {
    const [isLoaded, setLoaded] = useState<boolean>();
    const Part = shared[`${script}Parts`]?.[name];
    // This runs at every render, so a load that failed is tried again once the server is back.
    useLayoutEffect(() => {
      if (Part === undefined) loadScript(script).then(setLoaded);
    });
    if (Part !== undefined) return <Part {...props as object} />;
    return isLoaded === false ? <p class="cut-off">A part of the page did not load. Reload it.</p> : null;
  };
}
