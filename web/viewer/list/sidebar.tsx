// The project's name, search, the views, and the page's own controls.
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { parseWhySearch, WHY_PREFIX } from "../../../lib/memory/decisions/query.ts";
import { isTextField } from "../../typing.ts";
import { KEYS, useKeys } from "../keys.ts";
import { NoticeDialog } from "../settings/notification_settings.tsx";
import { useNotifications } from "../settings/notifications.ts";
import { closeDialog, Dialog, Icon, Keys } from "../parts.tsx";
import type { ListResponse } from "../../../lib/server/protocol.ts";
import { go, linkTo, type Route } from "../client/route.ts";
import { act, forge, type Trouble } from "../client/server.ts";
import { say } from "../toast.tsx";
import { type View, viewsFor } from "./views.ts";

const SEARCH_AFTER_MS = 120;

/** What each shortcut does, and its keys. */
const SHORTCUTS = {
  "Next or previous item": [KEYS.nextItem, KEYS.previousItem],
  "Choose an option": [KEYS.down, KEYS.up],
  "Tick one of several options": ["Space"],
  "Submit": [KEYS.submit],
  "Ask back, hand over, withdraw": ["Tab", "↵"],
  "Change an answer": [KEYS.change],
  "Confirm assumptions": [KEYS.confirmAll],
  "Scroll": ["PgDn", "PgUp"],
  "Next or previous view": [KEYS.nextView, KEYS.previousView],
  "Search": [KEYS.search],
  "Leave a field, clear the search": [KEYS.escape],
};

const toView = ({ name }: View): Route => ({ view: name, search: undefined, id: undefined });

function Shortcuts({ onClose }: { onClose(): void }): VNode {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <p>Letters are never shortcuts. Whatever you type goes into the note.</p>
      <dl class="shortcuts">
        {Object.entries(SHORTCUTS).map(([what, keys]) => (
          <div key={what}>
            <dt>{what}</dt>
            <dd>{keys.map((key, at) => <kbd key={at}>{key}</kbd>)}</dd>
          </div>
        ))}
      </dl>
      <div class="actions">
        <button type="button" class="button apart" onClick={closeDialog}>Close</button>
      </div>
    </Dialog>
  );
}

/** The field keeps its own text, so typing never waits for the list. */
function SearchField({ search = "" }: { search?: string }): VNode {
  const field = useRef<HTMLInputElement>(null);
  const timer = useRef<ReturnType<typeof setTimeout> | undefined>(undefined);
  const sent = useRef("");
  const send = () => {
    clearTimeout(timer.current);
    const words = field.current!.value.trim();
    const replace = sent.current !== "";
    if (words !== sent.current) go({ search: sent.current = words, id: undefined }, { replace });
  };
  useLayoutEffect(() => {
    if (search !== sent.current) field.current!.value = sent.current = search;
  }, [search]);
  const focus = () => {
    field.current!.focus();
    field.current!.select();
  };
  const clear = () => {
    field.current!.value = "";
    field.current!.blur();
    send();
  };
  useKeys((shortcut, target) => {
    if (shortcut === "search") return focus;
    if (shortcut !== "escape") return undefined;
    if (!isTextField(target) || target === field.current) return clear;
    return () => {
      target.blur();
      target.closest("article")?.focus({ preventScroll: true });
    };
  });
  return (
    <label class="search">
      <Icon name="search" />
      <input
        ref={field}
        type="search"
        aria-label="Search"
        placeholder="Search"
        maxLength={500}
        onInput={() => (clearTimeout(timer.current), timer.current = setTimeout(send, SEARCH_AFTER_MS))}
        onKeyDown={(event) => event.key === "Enter" && !event.isComposing && (send(), field.current!.blur())}
      />
      <Keys>{KEYS.search}</Keys>
    </label>
  );
}

/** With several repositories, the heading is the menu that chooses among them. */
function Heading({ inbox: { title, repositories = [], open } }: { inbox: ListResponse }): VNode {
  const chosen = repositories.filter(({ isChosen }) => isChosen);
  const only = chosen.length === 1 ? chosen[0]!.name : undefined;
  if (repositories.length < 2) return <h1 dir="auto" title={only ?? title}>{only ?? title}</h1>;
  const counted = (name: string, count: number) => count > 0 ? `${name} (${count})` : name;
  const cleared = { id: undefined, branch: undefined, user: undefined };
  return (
    <div class="repositories">
      <h1 title={only}>{only ?? "All repositories"}</h1>
      <Icon name="down" />
      <select
        aria-label="Repository"
        value={only ?? ""}
        onChange={(event) => go({ repo: event.currentTarget.value, ...cleared })}
      >
        <option value="">{counted("All repositories", open)}</option>
        {repositories.map(({ name, open }) => <option key={name} value={name}>{counted(name, open)}</option>)}
      </select>
    </div>
  );
}

function Account({ person, onClose }: { person: string; onClose(): void }): VNode {
  const signOut = () => act("sign-out", {}).catch((trouble: Trouble) => say(trouble.message));
  return (
    <Dialog title={`Signed in as ${person}`} onClose={onClose}>
      <p>
        Your answers carry this name.{forge === undefined &&
          " After signing out, you need a new invitation to come back."}
      </p>
      <div class="actions">
        <button type="button" class="button" onClick={closeDialog}>Close</button>
        <button type="button" class="button apart" onClick={signOut}>Sign out</button>
      </div>
    </Dialog>
  );
}

export function Sidebar({ inbox, route, view }: { inbox: ListResponse; route: Route; view: View }): VNode {
  const [isHelping, setHelping] = useState(false);
  const [showsAccount, setShowsAccount] = useState(false);
  const [isNotifying, toggleNotifying] = useNotifications(inbox);
  const [isSetting, setSetting] = useState(false);
  const views = viewsFor(inbox.counts);
  const tabs = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    tabs.current!.querySelector("[aria-current=page]")?.scrollIntoView({
      block: "nearest",
      inline: "center",
    });
  }, [view.name, route.id === undefined]);
  useKeys((shortcut) => {
    if (shortcut === "help") return () => setHelping(true);
    if (shortcut !== "nextView" && shortcut !== "previousView") return undefined;
    const index = views.findIndex(({ name }) => name === view.name);
    const wanted = views[index + (shortcut === "nextView" ? 1 : -1)];
    return () => wanted && go(toView(wanted));
  });
  return (
    <header class="sidebar">
      <div class="project">
        <Icon name="logo" />
        <Heading inbox={inbox} />
      </div>
      <SearchField search={route.search} />
      <nav ref={tabs} aria-label="Views">
        {views.map((each) => (
          <a
            key={each.name}
            {...linkTo(toView(each))}
            data-view={each.name}
            aria-current={!route.search && each.name === view.name && "page"}
          >
            <Icon name={each.icon} />
            <span>{each.label}</span>
            {inbox.counts[each.name] && <span class="count">{inbox.counts[each.name]!.toLocaleString()}
            </span>}
          </a>
        ))}
        <a
          {...linkTo({ search: WHY_PREFIX, id: undefined })}
          aria-current={parseWhySearch(route.search) !== undefined && "page"}
        >
          <Icon name="logo" />
          <span>What stands</span>
        </a>
      </nav>
      <div class="controls">
        <button
          type="button"
          {...inbox.person === undefined
            ? { "aria-pressed": isNotifying, onClick: toggleNotifying }
            : { "aria-haspopup": "dialog", onClick: () => setSetting(true) }}
        >
          <Icon name="bell" />
          <span>Notifications</span>
          {inbox.person === undefined && (
            <span class="count" aria-hidden="true">{isNotifying ? "On" : "Off"}</span>
          )}
        </button>
        <button type="button" class="help" onClick={() => setHelping(true)}>
          <Icon name="keyboard" />
          <span>Shortcuts</span>
          <Keys>{KEYS.help}</Keys>
        </button>
        {inbox.person && (
          <button type="button" onClick={() => setShowsAccount(true)}>
            <Icon name="person" />
            <span dir="auto">{inbox.person}</span>
          </button>
        )}
        {inbox.repositories === undefined && (
          <p>{inbox.remote === undefined ? "Kept in this clone" : `Shared through ${inbox.remote}`}</p>
        )}
      </div>
      {showsAccount && <Account person={inbox.person!} onClose={() => setShowsAccount(false)} />}
      {isSetting && (
        <NoticeDialog
          isNotifying={isNotifying}
          onToggle={toggleNotifying}
          onClose={() => setSetting(false)}
        />
      )}
      {isHelping && <Shortcuts onClose={() => setHelping(false)} />}
    </header>
  );
}
