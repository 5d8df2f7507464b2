// The middle pane: one view's rows, or search hits, with the filters.
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { parseWhySearch } from "../../../lib/memory/decisions/query.ts";
import { agentName } from "../../../lib/model/operations/offers.ts";
import { Line, When } from "../../text.tsx";
import { ConfirmAssumptions } from "../question/assumptions.tsx";
import { draftsIn, hasContent } from "../question/drafts.ts";
import { useKeys } from "../keys.ts";
import { Badges, Empty } from "../parts.tsx";
import type { ListResponse } from "../../../lib/server/protocol.ts";
import { go, isOnShow, linkTo, type Route, toRow } from "../client/route.ts";
import { holdInPlace, rowKey, type SteadyRow } from "./steady_rows.ts";
import { ThoughtBox } from "../question/thought_box.tsx";
import type { View } from "./views.ts";

const LOAD_AHEAD_PX = 1200;

interface ListProps {
  inbox: ListResponse;
  /** What `inbox` was loaded for. */
  listed: Route;
  view: View;
  route: Route;
  now: number;
  onMore(): void;
}

interface RowProps {
  row: SteadyRow;
  isSelected: boolean;
  /** The one row that Tab stops at. */
  isStop: boolean;
  withState: boolean;
  withRepo: boolean;
  now: number;
}

function RowLink({ row, isSelected, isStop, withState, withRepo, now }: RowProps): VNode {
  const { session, tool, user, branch } = row.askedBy ?? {};
  const hasDraft = !isSelected && row.state === "open" &&
    [row.id, ...row.replaces ?? []].some((id) => hasContent(draftsIn(row.repo).read(id)));
  const origin = row.recordId ??
    (session ? agentName({ session, tool, branch }) : [user, branch].filter(Boolean).join(" · "));
  return (
    <li>
      <a
        {...linkTo(toRow(row))}
        class={row.gone ? "row gone" : "row"}
        aria-current={isSelected}
        tabIndex={isStop ? 0 : -1}
      >
        <span class="row-title" dir="auto">
          <Line text={row.title} />
        </span>
        <span class="row-age">{row.time && <When time={row.time} now={now} brief />}</span>
        {(row.excerpt || row.kind === "agent") && (
          <span class="row-excerpt" dir="auto">
            <Line text={row.excerpt} />
          </span>
        )}
        <span class="row-facts">
          <Badges row={row} withState={withState} />
          {hasDraft && <span class="badge">Draft</span>}
          {withRepo && <span class="repo">{row.repo}</span>}
          <span>{origin}</span>
        </span>
      </a>
    </li>
  );
}

function FilterMenu(
  { part, label, all, choices, chosen }: {
    part: "branch" | "user";
    label: string;
    all: string;
    choices: string[];
    chosen?: string;
  },
): VNode {
  return (
    <select
      aria-label={label}
      class={chosen ? "set" : undefined}
      value={chosen ?? ""}
      onChange={(event) => go({ [part]: event.currentTarget.value, id: undefined })}
    >
      <option value="">{all}</option>
      {[...new Set([...choices, ...chosen ? [chosen] : []])].map((choice) => (
        <option key={choice} value={choice}>{choice}</option>
      ))}
    </select>
  );
}

function NoRows({ inbox, view, listed }: Pick<ListProps, "inbox" | "view" | "listed">): VNode {
  if (inbox.repositories?.length === 0) {
    const text = inbox.person === undefined
      ? "Each clone in which you run `idd setup` appears here."
      : "Whoever runs this server can add one, or give you access.";
    return <Empty icon="inbox" heading="No repositories yet" text={text} />;
  }
  const isFiltered = Boolean(
    (listed.repo && inbox.repositories) || listed.branch || listed.user || listed.to,
  );
  const [heading, text] = listed.search
    ? [
      "Nothing found",
      "Search covers questions, answers, thoughts, plugins' records, ids and agents' names.",
    ]
    : view.empty;
  return (
    <Empty
      icon={listed.search ? "search" : view.icon}
      heading={heading}
      text={isFiltered ? "A filter is on, so there may be more." : text}
    >
      {isFiltered && (
        <a class="button" {...linkTo({ repo: undefined, branch: undefined, user: undefined, to: undefined })}>
          Clear the filter
        </a>
      )}
    </Empty>
  );
}

export function List({ inbox, listed, view, route, now, onMore }: ListProps): VNode {
  const scroller = useRef<HTMLDivElement>(null);
  const shown = useRef<{ key: string; rows: SteadyRow[] }>({ key: "", rows: [] });
  const [releases, setReleases] = useState(0);
  const release = () => setReleases(releases + 1);
  // A finger gives no warning, so on a touch screen the rows hold still until the person goes somewhere.
  const isTouch = matchMedia("(hover: none)").matches;
  const contents = JSON.stringify([
    view.name,
    listed.repo,
    listed.branch,
    listed.user,
    listed.to,
    listed.search,
  ]);
  const key = [contents, releases, isTouch && route.id].join();
  const isAimedAt = !document.hidden && (isTouch || scroller.current?.matches(":hover"));
  const rows: SteadyRow[] = key === shown.current.key && isAimedAt
    ? holdInPlace(shown.current.rows, inbox.rows, inbox.rows.length === inbox.total)
    : inbox.rows;
  shown.current = { key, rows };
  const chosen = inbox.repositories?.filter(({ isChosen }) => isChosen) ?? [];
  const arrived = rows.filter((row) => row.arrived && !row.gone).length;
  const at = rows.findIndex((row) => isOnShow(row, route));

  useLayoutEffect(() => scroller.current!.scrollTo(0, 0), [contents]);
  // Where the selection last was. Its row may have left the list since, or a phone may have come back from it.
  const place = useRef({ contents, at });
  if (at !== -1 || place.current.contents !== contents) place.current = { contents, at };
  const rowAt = (index: number) => scroller.current!.querySelectorAll<HTMLElement>(".row")[index];
  useLayoutEffect(() => void rowAt(place.current.at)?.scrollIntoView({ block: "nearest" }), [
    route.id,
    at === -1,
  ]);
  const step = (by: number) => {
    const index = at === -1 ? Math.max(place.current.at + Math.min(by, 0), 0) : at + by;
    if (rows[index] === undefined) return;
    // The next item takes the focus, also from the search field.
    (document.activeElement as HTMLElement).blur();
    go(toRow(rows[index]), { replace: true });
  };
  useKeys((shortcut) => {
    if (shortcut === "nextItem") return () => step(1);
    if (shortcut === "previousItem") return () => step(-1);
  });

  return (
    <section class="list" aria-labelledby="list-heading">
      <header class="bar">
        <h2 id="list-heading">
          {parseWhySearch(listed.search) ? "What stands" : listed.search ? "Search" : view.label}
        </h2>
        {arrived > 0 && (
          <button
            type="button"
            class="badge open"
            onClick={() => (release(), scroller.current!.scrollTo(0, 0))}
          >
            {arrived} new
          </button>
        )}
        <div class="filters">
          {(inbox.hasAddressees || route.to) && (
            <button
              type="button"
              aria-pressed={Boolean(route.to)}
              onClick={() => go({ to: route.to ? undefined : "me", id: undefined })}
            >
              For me
            </button>
          )}
          <FilterMenu
            part="branch"
            label="Code branch"
            all="All branches"
            choices={inbox.branches}
            chosen={route.branch}
          />
          <FilterMenu
            part="user"
            label="Whose agents asked"
            all="Everyone"
            choices={inbox.users}
            chosen={route.user}
          />
        </div>
      </header>
      {view.name === "thoughts" && !listed.search && (
        <ThoughtBox repositories={inbox.repositories} branch={route.branch} onAdded={release} />
      )}
      {parseWhySearch(listed.search) && (
        <p class="cut-off">
          <Line text="Search for `why:src/cart.ts` to see a file's or a folder's decisions, or `why:main...` for a branch's." />
        </p>
      )}
      {view.name === "assumed" && !listed.search && <ConfirmAssumptions hasRows={inbox.rows.length > 0} />}
      {inbox.isCutOff && (
        <p class="cut-off" role="status">
          Only the best {inbox.total.toLocaleString()} matches are listed. Try rarer words.
        </p>
      )}
      <div
        class="rows"
        ref={scroller}
        onMouseLeave={() => isTouch || release()}
        onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
          if (
            scrollHeight - scrollTop - clientHeight < LOAD_AHEAD_PX && inbox.rows.length < inbox.total
          ) onMore();
        }}
      >
        {rows.length === 0 ? <NoRows inbox={inbox} view={view} listed={listed} /> : (
          <ul>
            {rows.map((row, index) => (
              <RowLink
                key={rowKey(row)}
                row={row}
                isSelected={index === at}
                isStop={index === Math.max(at, 0)}
                withState={Boolean(listed.search)}
                withRepo={chosen.length > 1}
                now={now}
              />
            ))}
          </ul>
        )}
      </div>
    </section>
  );
}
