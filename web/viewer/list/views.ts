// The views that the sidebar offers. Each lists one kind of item, such as open questions or thoughts.
import type { IconName } from "../components/icon.tsx";

export interface View {
  name: string;
  label: string;
  icon: IconName;
  /** What the list says when it has no rows. */
  empty: { heading: string; text: string };
}

const BUILT_IN_VIEWS: View[] = [{
  name: "open",
  label: "Open",
  icon: "tray",
  empty: {
    heading: "Nothing to decide",
    text: "When an agent runs `idd ask`, its question appears here at once.",
  },
}, {
  name: "assumed",
  label: "Assumed",
  icon: "assumed",
  empty: {
    heading: "Nothing assumed",
    text: "When an agent assumes an option and goes on working, you confirm or overrule it here.",
  },
}, {
  name: "conflict",
  label: "Conflicts",
  icon: "conflict",
  empty: {
    heading: "No conflicts",
    text: "If two people answer a question differently, both answers wait here to be settled.",
  },
}, {
  name: "answered",
  label: "Answered",
  icon: "check",
  empty: {
    heading: "No answers yet",
    text: "Each answer shows here, with whether an agent has picked it up.",
  },
}, {
  name: "decisions",
  label: "Decisions",
  icon: "record",
  empty: { heading: "No decisions", text: "Answers, ledger entries and imported ADRs are listed here." },
}, {
  name: "thoughts",
  label: "Thoughts",
  icon: "thought",
  empty: {
    heading: "No thoughts yet",
    text: "Tell the agents something that they have not asked. It goes to their inbox.",
  },
}, {
  name: "agents",
  label: "Agents",
  icon: "agent",
  empty: {
    heading: "No agents at work",
    text:
      "An agent shows here when it waits or takes work. One in the viewer's own clone shows as it starts.",
  },
}, {
  name: "superseded",
  label: "Superseded",
  icon: "replaced",
  empty: {
    heading: "Nothing superseded",
    text: "A question that was reworded, or whose answer was changed, is kept here.",
  },
}, {
  name: "withdrawn",
  label: "Withdrawn",
  icon: "withdrawn",
  empty: { heading: "Nothing withdrawn", text: "A question that you or its agent withdraw is kept here." },
}, {
  name: "stats",
  label: "Overview",
  icon: "plot",
  empty: { heading: "Nothing to list", text: "Choose Overview to see who is waited for." },
}];

/** The view of a plugin's records is named by this prefix and their kind. */
const RECORDS_PREFIX = "records:";
/** The ledger's entries have no view of their own, because the Decisions view lists them. */
const LEDGER_VIEW = "records:decision";

/** Turns a kind of record into a plural label, such as "ledger-entry" into "Ledger entries". */
function labelOfKind(kind: string): string {
  const words = kind.replaceAll("-", " ");
  const plural = words.replace(/([^aeiou])y$/, "$1ie").replace(/s?$/, "s");
  return plural.charAt(0).toUpperCase() + plural.slice(1);
}

/** Returns the view with this name, or the first view if the name is unknown. */
export function viewNamed(name: string): View {
  if (name === LEDGER_VIEW) return viewNamed("decisions");
  if (!name.startsWith(RECORDS_PREFIX)) {
    return BUILT_IN_VIEWS.find((view) => view.name === name) ?? BUILT_IN_VIEWS[0]!;
  }
  return {
    name,
    label: labelOfKind(name.slice(RECORDS_PREFIX.length)),
    icon: "record",
    empty: { heading: "Nothing here", text: "Records of this kind come from a plugin." },
  };
}

/** Returns the built-in views, followed by one for each kind of plugin's record that `counts` has. */
export function viewsFor(counts: Record<string, number>): View[] {
  return [
    ...BUILT_IN_VIEWS,
    ...Object.keys(counts).filter((name) => name.startsWith(RECORDS_PREFIX) && name !== LEDGER_VIEW).sort()
      .map(viewNamed),
  ];
}
