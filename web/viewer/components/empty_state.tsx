// What a pane shows in place of content: an icon, a heading and an explanation.
import type { ComponentChildren, VNode } from "preact";
import { InlineText } from "../../text.tsx";
import { Icon, type IconName } from "./icon.tsx";

interface EmptyStateProps {
  icon: IconName;
  heading: string;
  text: string;
  children?: ComponentChildren;
}

export function EmptyState({ icon, heading, text, children }: EmptyStateProps): VNode {
  return (
    <div class="empty">
      <Icon name={icon} />
      <h2>{heading}</h2>
      <p>
        <InlineText text={text} />
      </p>
      {children}
    </div>
  );
}
