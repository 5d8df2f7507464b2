// The dialog in which a person chooses how to be notified of questions.
import type { VNode } from "preact";
import { closeDialog, Dialog } from "../core.ts";
import { DeviceSettings, type DeviceSettingsProps } from "./device_settings.tsx";
import { TeamNotificationSettings } from "./notification_settings.tsx";
import { SlackLink } from "./slack_link.tsx";

interface NotificationDialogProps extends DeviceSettingsProps {
  /** A team server also sends to an address of the person's own. */
  isTeamServer: boolean;
  onClose(): void;
}

export function NotificationDialog({ isTeamServer, onClose, ...device }: NotificationDialogProps): VNode {
  return (
    <Dialog title="Notifications" onClose={onClose}>
      <div class="settings">
        <DeviceSettings {...device} />
        {isTeamServer && <TeamNotificationSettings />}
        {isTeamServer && <SlackLink />}
      </div>
      <div class="actions">
        <button type="button" class="button apart" onClick={closeDialog}>Close</button>
      </div>
    </Dialog>
  );
}
