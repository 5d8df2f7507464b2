// Where the person is. The address holds all of it, so links, reloads and Back work.

import { useLayoutEffect, useState } from "preact/hooks";

/** `repo` filters the list, and `in` is the repository of the item `id`. */
const PARTS = ["repo", "branch", "user", "to", "view", "search", "id", "in"] as const;
export type Route = Partial<Record<typeof PARTS[number], string>>;

export function queryOf(values: Record<string, string | number | undefined>): string {
  const given = Object.entries(values).filter(([, value]) => value).map((
    [name, value],
  ) => [name, String(value)]);
  return given.length === 0 ? "" : `?${new URLSearchParams(given)}`;
}

export function currentRoute(): Route {
  const query = new URLSearchParams(location.search);
  return Object.fromEntries(PARTS.map((part) => [part, query.get(part) || undefined]));
}

function addressOf(change: Route): string {
  const route = { ...currentRoute(), ...change };
  // The page's requests are relative, so under a proxy's path its address must end in a slash.
  return location.pathname.replace(/\/?$/, "/") + queryOf({ ...route, in: route.id && route.in });
}

export function go(change: Route, { replace = false } = {}): void {
  history[replace ? "replaceState" : "pushState"](null, "", addressOf(change));
  dispatchEvent(new Event("popstate"));
}

/** For an `a`, which can then still be opened in a new tab. */
export function linkTo(change: Route): { href: string; onClick(event: MouseEvent): void } {
  return {
    href: addressOf(change),
    onClick(event) {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      go(change);
    },
  };
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useLayoutEffect(() => addEventListener("popstate", () => setRoute(currentRoute())), []);
  return route;
}

/** Two repositories may have the same id, as a fork does. */
interface Locatable {
  id: string;
  repo?: string;
}

export const toRow = (row: Locatable | undefined): Route => ({ id: row?.id, in: row?.repo });

export const isOnShow = ({ id, repo }: Locatable, route: Route): boolean =>
  id === route.id && repo === (route.in ?? repo);
