// The page's route: its view, filters, search and selected item. All of it is kept in the address's query, so that
// links, reloads and the Back button work.
import { useLayoutEffect, useState } from "preact/hooks";

/**
 * `repo` filters the list, and `folder` and `ended` filter the Decisions view. `since` is the Overview's period.
 * `id` is the selected item, and `in` is that item's repository.
 */
const ROUTE_PARAMETERS = [
  "repo",
  "branch",
  "user",
  "to",
  "view",
  "search",
  "folder",
  "ended",
  "since",
  "id",
  "in",
] as const;
export type Route = Partial<Record<typeof ROUTE_PARAMETERS[number], string>>;

/** Returns a query string with its `?`, leaving out empty values. With no values it is empty. */
export function queryOf(values: Record<string, string | number | undefined>): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(values)) {
    if (value) query.set(name, String(value));
  }
  const text = query.toString();
  return text === "" ? "" : `?${text}`;
}

export function currentRoute(): Route {
  const query = new URLSearchParams(location.search);
  return Object.fromEntries(
    ROUTE_PARAMETERS.map((parameter) => [parameter, query.get(parameter) || undefined]),
  );
}

function addressOf(change: Route): string {
  const route = { ...currentRoute(), ...change };
  // The page's requests are relative, so under a proxy's path its address must end in a slash.
  return location.pathname.replace(/\/?$/, "/") + queryOf({ ...route, in: route.id && route.in });
}

/** Changes some members of the route. With `replace`, it adds no entry to the browser's history. */
export function navigate(change: Route, { replace = false } = {}): void {
  history[replace ? "replaceState" : "pushState"](null, "", addressOf(change));
  dispatchEvent(new Event("popstate"));
}

/** Returns the props for a link that changes the route. The link can still be opened in a new tab. */
export function linkTo(change: Route): { href: string; onClick(event: MouseEvent): void } {
  return {
    href: addressOf(change),
    onClick(event) {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      navigate(change);
    },
  };
}

/** Returns the route, and renders the component again whenever it changes. */
export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useLayoutEffect(() => addEventListener("popstate", () => setRoute(currentRoute())), []);
  return route;
}

/** An id alone does not identify an item, because a fork has the same ids as its origin. */
interface Locatable {
  id: string;
  repo?: string;
}

/** Returns the change of route that selects a row, or that clears the selection. */
export const routeToRow = (row: Locatable | undefined): Route => ({ id: row?.id, in: row?.repo });

export const isRowSelected = ({ id, repo }: Locatable, route: Route): boolean =>
  id === route.id && repo === (route.in ?? repo);
