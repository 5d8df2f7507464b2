// Shows a plugin's record, such as a ledger entry, with the facts, links and sections that its plugin gives it.
import type { VNode } from "preact";
import type { DecisionDetail, ItemDetail, RecordPage } from "../../../lib/server/protocol.ts";
import { InlineText, linkTo, Markdown } from "../core.ts";
import { DecisionActions } from "./decision_actions.tsx";
import { RulingForm } from "./ruling_form.tsx";

/** A plugin's facts are those of its own record, so amendments take the place of the ones that they outdate. */
function currentFacts({ facts }: RecordPage, decision: DecisionDetail | undefined): [string, string][] {
  if (decision === undefined) return facts;
  const textByLabel = new Map(facts);
  textByLabel.set("Decided by", decision.by ?? "");
  textByLabel.set("Governs", decision.paths?.join(", ") ?? "");
  if (decision.confirmedBy) textByLabel.delete("Ratified");
  return [...textByLabel].filter(([, text]) => text !== "");
}

export function RecordPane({ item, page }: { item: ItemDetail; page: RecordPage }): VNode {
  const { sections, links, linkedItems } = page;
  const { decision } = item;
  const facts = currentFacts(page, decision);
  // Once a person has confirmed, changed or retired it, the plugin's choices, such as to ratify it, no longer apply.
  const isSettled = decision?.confirmedBy ?? decision?.reworded ?? decision?.ended;
  // A link in the record's text may lead to another record's file, and then opens that record in the viewer.
  const linkWithin = (target: string) =>
    Object.hasOwn(linkedItems, target) ? linkTo({ id: linkedItems[target] }) : undefined;
  return (
    <article class={page.isWrapped ? "record wrapped" : "record"}>
      <h2 class="title" dir="auto">
        <InlineText text={decision?.reworded ? decision.title : item.title} />
      </h2>
      <p class="byline">{item.recordId}</p>
      <DecisionActions item={item}>
        {!item.isReadOnly && <RulingForm item={item} choices={isSettled ? undefined : page.choices} />}
      </DecisionActions>
      <dl class="facts">
        {facts.map(([label, text]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd dir="auto">
              <InlineText text={text} />
            </dd>
          </div>
        ))}
        {links.map(({ label, id, name, title = "" }) => (
          <div key={`${label} ${id ?? name}`}>
            <dt>{label}</dt>
            <dd dir="auto">
              {id === undefined ? name : (
                <a {...linkTo({ id })}>
                  <InlineText text={name ? `${name}: ${title}` : title} />
                </a>
              )}
            </dd>
          </div>
        ))}
      </dl>
      {decision?.reworded && <p class="history">As it was first recorded:</p>}
      {sections.map(({ heading, text }, index) => (
        <section key={index}>
          {heading && <h3>{heading}</h3>}
          <Markdown text={text} linkWithin={linkWithin} />
        </section>
      ))}
    </article>
  );
}
