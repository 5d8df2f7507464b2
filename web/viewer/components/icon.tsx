// The viewer's icons. Each is one SVG path on a grid of 16 by 16.
import type { VNode } from "preact";

const CIRCLE = "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2Z";
const ICONS = {
  tray:
    "M2 9l1.7-5.3A1 1 0 0 1 4.7 3h6.6a1 1 0 0 1 1 .7L14 9v3a1 1 0 0 1-1 1H3a1 1 0 0 1-1-1ZM2 9h3.5l1 1.5h3l1-1.5H14",
  conflict: "M8 14V9L3.5 3.5M8 9l4.5-5.5M3 6.5V3h3.5M13 6.5V3H9.5",
  assumed: "M2.5 4l4.5 4-4.5 4M8.5 4L13 8l-4.5 4",
  check: `${CIRCLE}M5.5 8.2l1.8 1.8 3.2-3.8`,
  thought:
    "M3.5 3h9A1.5 1.5 0 0 1 14 4.5v5a1.5 1.5 0 0 1-1.5 1.5H8l-3 2.5V11H3.5A1.5 1.5 0 0 1 2 9.5v-5A1.5 1.5 0 0 1 3.5 3Z",
  agent:
    "M3.5 3h9A1.5 1.5 0 0 1 14 4.5v7a1.5 1.5 0 0 1-1.5 1.5h-9A1.5 1.5 0 0 1 2 11.5v-7A1.5 1.5 0 0 1 3.5 3ZM5 6l2 2-2 2M8.5 10H11",
  replaced: "M2.5 6h11L11 3.5M13.5 10h-11L5 12.5",
  withdrawn: `${CIRCLE}M3.8 12.2l8.4-8.4`,
  record: "M4.5 2H9l3.5 3.5V13a1 1 0 0 1-1 1h-7a1 1 0 0 1-1-1V3a1 1 0 0 1 1-1ZM6 8.5h4M6 11h4",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9ZM10.3 10.3l3.2 3.2",
  bell: "M3 11.5l1-2V6.5a4 4 0 0 1 8 0v3l1 2ZM6.7 14h2.6",
  keyboard:
    "M2.5 4h11a1 1 0 0 1 1 1v6a1 1 0 0 1-1 1h-11a1 1 0 0 1-1-1V5a1 1 0 0 1 1-1ZM5.5 9.5h5M4.5 6.7h.1M8 6.7h.1M11.4 6.7h.1",
  back: "M10 3L5 8l5 5",
  down: "M4.5 6.5L8 10l3.5-3.5",
  person: "M8 2.5a2.75 2.75 0 1 0 0 5.5 2.75 2.75 0 0 0 0-5.5ZM2.8 13.5a5.5 5.5 0 0 1 10.4 0",
  people:
    "M6 3a2.3 2.3 0 1 0 0 4.6A2.3 2.3 0 0 0 6 3ZM1.5 13a4.6 4.6 0 0 1 9 0M10.8 3.2a2.3 2.3 0 0 1 0 4.2M12.2 9.7a4.6 4.6 0 0 1 2.3 3.3",
  plot: "M3.5 13V9M8 13V3M12.5 13V6.5",
  logo: `${CIRCLE}M8 6.5a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3Z`,
};
export type IconName = keyof typeof ICONS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}
