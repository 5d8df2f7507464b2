// What the reading pane shows. Its questions form a sheet: the selected one, and those that were asked with it.
// A question stays on the sheet, whatever happens to it, until the person goes elsewhere.
import { useLayoutEffect, useState } from "preact/hooks";
import type { ItemDetail, ShownQuestion } from "../../../lib/server/protocol.ts";
import { queryOf, type Route } from "../client/route.ts";
import { type Trouble, useLoaded } from "../client/server.ts";

interface Members {
  repo?: string;
  ids: string[];
}

export interface Sheet {
  /** Differs for each sheet. */
  key: string;
  item: ItemDetail | undefined;
  /** In the order in which they appeared. Empty for an item that is no question. */
  questions: ShownQuestion[];
  /** Whether `item` was loaded for the present address. */
  isCurrent: boolean;
  /** The person has moved on, and the next item is still loading. */
  isLeaving: boolean;
  trouble: Trouble | undefined;
}

const NO_MEMBERS: Members = { ids: [] };

function includes({ repo, ids }: Members, id: string | undefined, repoOfId: string | undefined): boolean {
  return repo === repoOfId && ids.includes(id!);
}

/** Questions that are asked later join at the end, where they move nothing. */
function membersWith(members: Members, item: ItemDetail | undefined): Members {
  if (item === undefined) return NO_MEMBERS;
  const together = item.state === "open" ? item.together ?? [] : [];
  const openIds = together.filter(({ state }) => state === "open").map(({ id }) => id);
  const kept = includes(members, item.id, item.repo) ? members.ids : [];
  const ids = [...new Set([...kept, ...openIds, item.id])];
  return ids.length === kept.length ? members : { repo: item.repo, ids };
}

export function useSheet(route: Route): Sheet {
  const [known, setKnown] = useState(NO_MEMBERS);
  const isOnSheet = includes(known, route.id, route.in);
  const keep = isOnSheet && known.ids.length > 1 ? known.ids.join() : undefined;
  const path = route.id && `item${queryOf({ id: route.id, repo: route.in ?? route.repo, keep })}`;
  const { value, trouble, path: loadedPath } = useLoaded<ItemDetail>(path);
  const isCurrent = loadedPath === path;
  // An outage leaves an item on show. One that was purged, or that the person may no longer read, is refused.
  const isGone = trouble !== undefined && (trouble.kind === "refused" || !(isCurrent || isOnSheet));
  const item = isGone ? undefined : value;
  const members = membersWith(known, item);
  useLayoutEffect(() => setKnown(members), [members]);

  const loaded = [item?.question, ...item?.together ?? [], ...item?.kept ?? []];
  return {
    key: `${members.repo} ${members.ids[0]}`,
    item,
    questions: members.ids.flatMap((id) => loaded.find((question) => question?.id === id) ?? []),
    isCurrent,
    isLeaving: item !== undefined && !includes(members, route.id, route.in),
    trouble,
  };
}
