// The left pane: the project's name, the search field, the views, and the buttons that open the page's dialogs.
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ListResponse } from "../../../lib/server/protocol.ts";
import { linkTo, navigate, type Route } from "../client/route.ts";
import { KeyHint } from "../components/button.tsx";
import { Icon } from "../components/icon.tsx";
import { KEYS, useKeys } from "../keys.ts";
import { type View, viewsFor } from "../list/views.ts";
import { useBrowserNotifications } from "../settings/browser_notifications.ts";
import { NotificationDialog, PeopleDialog } from "../settings/lazy.ts";
import { AccountDialog } from "./account_dialog.tsx";
import { ProjectHeading } from "./project_heading.tsx";
import { SearchField } from "./search_field.tsx";
import { ShortcutsDialog } from "./shortcuts_dialog.tsx";

const routeToView = ({ name }: View): Route => ({
  view: name,
  search: undefined,
  folder: undefined,
  ended: undefined,
  id: undefined,
});

export function Sidebar({ list, route, view }: { list: ListResponse; route: Route; view: View }): VNode {
  const [showsShortcuts, setShowsShortcuts] = useState(false);
  const [showsAccount, setShowsAccount] = useState(false);
  const { isNotifying, toggleNotifying } = useBrowserNotifications(list);
  const [showsSettings, setShowsSettings] = useState(false);
  const [showsPeople, setShowsPeople] = useState(false);
  const views = viewsFor(list.counts);
  const tabs = useRef<HTMLElement>(null);
  // On a narrow screen the views are a row of tabs that scrolls, and a phone hides it while an item is selected.
  useLayoutEffect(() => {
    tabs.current!.querySelector("[aria-current=page]")?.scrollIntoView({
      block: "nearest",
      inline: "center",
    });
  }, [view.name, route.id === undefined]);
  useKeys((shortcut) => {
    if (shortcut === "help") return () => setShowsShortcuts(true);
    if (shortcut !== "nextView" && shortcut !== "previousView") return undefined;
    const index = views.findIndex(({ name }) => name === view.name);
    const wanted = views[index + (shortcut === "nextView" ? 1 : -1)];
    return () => wanted && navigate(routeToView(wanted));
  });
  return (
    <header class="sidebar">
      <div class="project">
        <Icon name="logo" />
        <ProjectHeading list={list} />
      </div>
      <SearchField search={route.search} />
      <nav ref={tabs} aria-label="Views">
        {views.map((tab) => (
          <a
            key={tab.name}
            {...linkTo(routeToView(tab))}
            data-view={tab.name}
            aria-current={!route.search && tab.name === view.name && "page"}
          >
            <Icon name={tab.icon} />
            <span>{tab.label}</span>
            {list.counts[tab.name] && <span class="count">{list.counts[tab.name]!.toLocaleString()}</span>}
          </a>
        ))}
      </nav>
      <div class="controls">
        <button type="button" aria-haspopup="dialog" onClick={() => setShowsSettings(true)}>
          <Icon name="bell" />
          <span>Notifications</span>
        </button>
        <button type="button" aria-haspopup="dialog" onClick={() => setShowsPeople(true)}>
          <Icon name="people" />
          <span>People</span>
        </button>
        <button type="button" class="help" onClick={() => setShowsShortcuts(true)}>
          <Icon name="keyboard" />
          <span>Shortcuts</span>
          <KeyHint>{KEYS.help}</KeyHint>
        </button>
        {list.person && (
          <button type="button" onClick={() => setShowsAccount(true)}>
            <Icon name="person" />
            <span dir="auto">{list.person}</span>
          </button>
        )}
        {list.repositories === undefined && (
          <p>{list.remote === undefined ? "Kept in this clone" : `Shared through ${list.remote}`}</p>
        )}
      </div>
      {showsAccount && <AccountDialog person={list.person!} onClose={() => setShowsAccount(false)} />}
      {showsSettings && (
        <NotificationDialog
          isTeamServer={list.person !== undefined}
          isNotifying={isNotifying}
          onToggle={toggleNotifying}
          onClose={() => setShowsSettings(false)}
        />
      )}
      {showsPeople && <PeopleDialog repositories={list.repositories} onClose={() => setShowsPeople(false)} />}
      {showsShortcuts && <ShortcutsDialog onClose={() => setShowsShortcuts(false)} />}
    </header>
  );
}
