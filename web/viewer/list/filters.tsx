// The list's filters: questions for the visitor, by code branch, and by the user whose agents asked.
import type { VNode } from "preact";
import type { ListResponse } from "../../../lib/server/protocol.ts";
import { navigate, type Route } from "../client/route.ts";

interface FilterMenuProps {
  /** The member of the route that the menu sets. */
  parameter: "branch" | "user";
  label: string;
  /** The label of the option that turns the filter off. */
  allLabel: string;
  choices: string[];
  chosen?: string;
}

function FilterMenu({ parameter, label, allLabel, choices, chosen }: FilterMenuProps): VNode {
  // A link may name a value that no item has.
  const values = chosen && !choices.includes(chosen) ? [...choices, chosen] : choices;
  return (
    <select
      aria-label={label}
      class={chosen ? "set" : undefined}
      value={chosen ?? ""}
      onChange={(event) => navigate({ [parameter]: event.currentTarget.value, id: undefined })}
    >
      <option value="">{allLabel}</option>
      {values.map((value) => <option key={value} value={value}>{value}</option>)}
    </select>
  );
}

export function Filters({ list, route }: { list: ListResponse; route: Route }): VNode {
  const toggleForMe = () => navigate({ to: route.to ? undefined : "me", id: undefined });
  return (
    <div class="filters">
      {(list.hasAddressees || route.to) && (
        <button type="button" aria-pressed={Boolean(route.to)} onClick={toggleForMe}>For me</button>
      )}
      <FilterMenu
        parameter="branch"
        label="Code branch"
        allLabel="All branches"
        choices={list.branches}
        chosen={route.branch}
      />
      <FilterMenu
        parameter="user"
        label="Whose agents asked"
        allLabel="Everyone"
        choices={list.users}
        chosen={route.user}
      />
    </div>
  );
}
