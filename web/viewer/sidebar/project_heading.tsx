// The name at the top of the sidebar.
import type { VNode } from "preact";
import type { ListResponse } from "../../../lib/server/protocol.ts";
import { navigate } from "../client/route.ts";
import { Icon } from "../components/icon.tsx";

/** With several repositories, the heading is the menu that chooses among them. */
export function ProjectHeading({ list: { title, repositories = [], open } }: { list: ListResponse }): VNode {
  const chosen = repositories.filter(({ isChosen }) => isChosen);
  const soleName = chosen.length === 1 ? chosen[0]!.name : undefined;
  if (repositories.length < 2) return <h1 dir="auto" title={soleName ?? title}>{soleName ?? title}</h1>;
  const withCount = (name: string, count: number) => count > 0 ? `${name} (${count})` : name;
  const clearedFilters = { id: undefined, branch: undefined, user: undefined };
  return (
    <div class="repositories">
      <h1 title={soleName}>{soleName ?? "All repositories"}</h1>
      <Icon name="down" />
      <select
        aria-label="Repository"
        value={soleName ?? ""}
        onChange={(event) => navigate({ repo: event.currentTarget.value, ...clearedFilters })}
      >
        <option value="">{withCount("All repositories", open)}</option>
        {repositories.map(({ name, open }) => <option key={name} value={name}>{withCount(name, open)}
        </option>)}
      </select>
    </div>
  );
}
