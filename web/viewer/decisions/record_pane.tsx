// Shows a plugin's record, such as a ledger entry, with the facts, links and sections that its plugin gives it.
import type { VNode } from "preact";
import type { ItemDetail, RecordPage } from "../../../lib/server/protocol.ts";
import { Markdown } from "../../markdown.tsx";
import { InlineText } from "../../text.tsx";
import { linkTo } from "../client/route.ts";
import { RulingForm } from "./ruling_form.tsx";

export function RecordPane({ item, page }: { item: ItemDetail; page: RecordPage }): VNode {
  const { facts, sections, links, choices } = page;
  return (
    <article class="record">
      <h2 class="title" dir="auto">
        <InlineText text={item.title} />
      </h2>
      <p class="byline">{item.recordId}</p>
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
      {sections.map(({ heading, text }, index) => (
        <section key={index}>
          {heading && <h3>{heading}</h3>}
          <Markdown text={text} />
        </section>
      ))}
      {!item.isReadOnly && <RulingForm item={item} choices={choices} />}
    </article>
  );
}
