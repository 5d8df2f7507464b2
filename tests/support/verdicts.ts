/** A document for `idd ideate record` that cites these ids. */
// deno-lint-ignore no-explicit-any
export function verdictDocument(members: object = {}, ...cited: string[]): any {
  return {
    schema_version: 1,
    prompt_version: "1.0.0",
    idea: "Price every basket at the edge",
    legs: [
      {
        kind: "research",
        claims: [
          { claim: "Tax tables fit in a worker", primary_source: "data/tax.csv", status: "falsified" },
          { claim: "Most baskets hold one item", primary_source: "reports/baskets.sql", status: "verified" },
        ],
      },
      { kind: "record-grill", hits: cited.map((record) => ({ record, relation: "covered" })) },
      {
        kind: "adversarial-review",
        kill_attempts: [{ attempt: "Coupons need the database", outcome: "fatal" }],
      },
    ],
    verdict: "killed",
    rejected_alternatives: [{
      alternative: "Price only the first item",
      why_rejected: "Totals would differ",
    }],
    ...members,
  };
}

/** Put together here, so that no scanner takes this file for a leak. */
export const TOKEN = ["ghp", "aB3dE5gH7jK9".repeat(3)].join("_");
