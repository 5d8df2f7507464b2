// What the list shows when it is empty, which depends on the view, the search and the filters.
import type { VNode } from "preact";
import type { ListResponse } from "../../../lib/server/protocol.ts";
import { linkTo, type Route } from "../client/route.ts";
import { EmptyState } from "../components/empty_state.tsx";
import type { View } from "./views.ts";

const NOTHING_FOUND = {
  heading: "Nothing found",
  text: "Search covers questions, answers, thoughts, plugins' records, ids and agents' names.",
};

interface NoRowsProps {
  list: ListResponse;
  view: View;
  /** The filters and search for which `list` was loaded. */
  loadedRoute: Route;
}

export function NoRows({ list, view, loadedRoute }: NoRowsProps): VNode {
  const { repo, branch, user, to, search } = loadedRoute;
  if (list.repositories?.length === 0) {
    const text = list.person === undefined
      ? "Each clone in which you run `idd setup` appears here."
      : "Whoever runs this server can add one, or give you access.";
    return <EmptyState icon="tray" heading="No repositories yet" text={text} />;
  }
  const isFiltered = Boolean((repo && list.repositories) || branch || user || to);
  const { heading, text } = search ? NOTHING_FOUND : view.empty;
  return (
    <EmptyState
      icon={search ? "search" : view.icon}
      heading={heading}
      text={isFiltered ? "A filter is on, so there may be more." : text}
    >
      {isFiltered && (
        <a class="button" {...linkTo({ repo: undefined, branch: undefined, user: undefined, to: undefined })}>
          Clear the filter
        </a>
      )}
    </EmptyState>
  );
}
