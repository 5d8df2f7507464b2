// The entry point of the Overview's own script. Its files take state from the rest of the page only through core.ts.
import { StatsPage } from "./stats_page.tsx";

const statsParts = { StatsPage };
export type StatsParts = typeof statsParts;

Object.assign(globalThis, { statsParts });
