// The entry point of the settings' own script. Its files take values from the rest of the page only through core.ts,
// because any other import would be a second copy with a state of its own.
import { NotificationDialog } from "./notification_dialog.tsx";
import { PeopleDialog } from "./people_dialog.tsx";

const settingsParts = { NotificationDialog, PeopleDialog };
export type SettingsParts = typeof settingsParts;

Object.assign(globalThis, { settingsParts });
