// The dialogs that are in the settings' own script (script.ts).
import { lazyPartsOf } from "../lazy_parts.tsx";
import type { SettingsParts } from "./script.ts";

const lazy = lazyPartsOf<SettingsParts>("settings");

export const NotificationDialog = lazy("NotificationDialog");
export const PeopleDialog = lazy("PeopleDialog");
