// Draws the Overview, which is in a script of its own (script.ts), and loads that script when it is first needed.
import { lazyPartsOf } from "../lazy_parts.tsx";
import type { StatsParts } from "./script.ts";

export const StatsPage = lazyPartsOf<StatsParts>("stats")("StatsPage");
