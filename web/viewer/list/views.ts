// The viewer's views, and what each says when it is empty.
import type { IconName } from "../parts.tsx";

export interface View {
  name: string;
  label: string;
  icon: IconName;
  empty: [heading: string, text: string];
}

const USUAL_VIEWS: View[] = [{
  name: "open",
  label: "Open",
  icon: "inbox",
  empty: ["Nothing to decide", "When an agent runs `idd ask`, its question appears here at once."],
}, {
  name: "assumed",
  label: "Assumed",
  icon: "assumed",
  empty: [
    "Nothing assumed",
    "When an agent goes on with an option meanwhile, you confirm or overrule it here.",
  ],
}, {
  name: "conflict",
  label: "Conflicts",
  icon: "conflict",
  empty: [
    "No conflicts",
    "If two people answer a question differently, both answers wait here to be settled.",
  ],
}, {
  name: "answered",
  label: "Answered",
  icon: "check",
  empty: ["No answers yet", "Each answer shows here, with whether an agent has picked it up."],
}, {
  name: "thoughts",
  label: "Thoughts",
  icon: "thought",
  empty: ["No thoughts yet", "Tell the agents something that they have not asked. It goes to their inbox."],
}, {
  name: "agents",
  label: "Agents",
  icon: "agent",
  empty: [
    "No agents at work",
    "An agent shows here when it waits or takes work. One in the viewer's own clone shows as it starts.",
  ],
}, {
  name: "superseded",
  label: "Superseded",
  icon: "replaced",
  empty: ["Nothing superseded", "A question that was reworded, or whose answer was changed, is kept here."],
}, {
  name: "withdrawn",
  label: "Withdrawn",
  icon: "withdrawn",
  empty: ["Nothing withdrawn", "A question that you or its agent withdraw is kept here."],
}];

const RECORDS = "records:";

function capitalized(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

export function viewNamed(name: string): View {
  const usual = USUAL_VIEWS.find((view) => view.name === name);
  if (usual !== undefined || !name.startsWith(RECORDS)) return usual ?? USUAL_VIEWS[0]!;
  const label = capitalized(name.slice(RECORDS.length).replaceAll("-", " ")).replace(/([^aeiou])y$/, "$1ie")
    .replace(/s?$/, "s");
  return { name, label, icon: "record", empty: ["Nothing here", "Records of this kind come from a plugin."] };
}

/** The usual views, then one for each kind of record that plugins keep. */
export function viewsFor(counts: Record<string, number>): View[] {
  return [
    ...USUAL_VIEWS,
    ...Object.keys(counts).filter((name) => name.startsWith(RECORDS)).sort().map(viewNamed),
  ];
}
