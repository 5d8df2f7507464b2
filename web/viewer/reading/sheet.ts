// Loads what the reading pane shows. For a question that is a "sheet": the selected question and those that were
// asked together with it. A question stays on the sheet, whatever happens to it, until the person goes elsewhere.
import { useLayoutEffect, useState } from "preact/hooks";
import type { ItemDetail, ShownQuestion } from "../../../lib/server/protocol.ts";
import type { RequestError } from "../client/requests.ts";
import { queryOf, type Route } from "../client/route.ts";
import { useResponse } from "../client/use_response.ts";

/** The ids of the items on a sheet. */
interface Members {
  repo?: string;
  ids: string[];
}

export interface Sheet {
  /** Identifies the sheet, so that the pane starts afresh when it changes. */
  key: string;
  item: ItemDetail | undefined;
  /** The sheet's questions, in the order in which they appeared. It is empty for any other kind of item. */
  questions: ShownQuestion[];
  /** Whether `item` was loaded for the present address. */
  isCurrent: boolean;
  /** The person has moved on, and the next item is still loading. */
  isLeaving: boolean;
  error: RequestError | undefined;
}

const NO_MEMBERS: Members = { ids: [] };

function includes({ repo, ids }: Members, id: string | undefined, repoOfId: string | undefined): boolean {
  return repo === repoOfId && ids.includes(id!);
}

/** Returns the sheet's members once `item` has loaded. Questions that are asked later join at the end, so nothing moves. */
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
  // The server is told which questions are on the sheet, so that it keeps sending those that leave the group.
  const keep = isOnSheet && known.ids.length > 1 ? known.ids.join() : undefined;
  const path = route.id && `item${queryOf({ id: route.id, repo: route.in ?? route.repo, keep })}`;
  const { value, error, path: loadedPath } = useResponse<ItemDetail>(path);
  const isCurrent = loadedPath === path;
  // An item stays on screen during an outage. It goes if the server refuses it: after a purge, or a loss of access.
  const isGone = error !== undefined && (error.kind === "refused" || !(isCurrent || isOnSheet));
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
    error,
  };
}
