// The sample questions of `idd demo`, as two agents that work on a small web shop would ask them.
import type { QuestionInput } from "../lib/model/operations/ask_input.ts";

export const DEMO_TITLE = "Demo shop";

export const DEMO_THOUGHT = "The staging database is reset every night, so never keep test accounts there.";

export const ANSWERED_QUESTION: QuestionInput = {
  title: "Store prices as whole cents?",
  body: "`products.price` is a float, and a cart of three items at 1.10 now totals 3.3000000000000003.",
  options: [
    { key: "A", text: "Whole cents in an integer column", tag: "Recommended" },
    { key: "B", text: "Keep floats, and round when showing them" },
  ],
};

export const ASKED_TOGETHER: QuestionInput[] = [{
  title: "Which filters should search offer at launch?",
  body: "Each is a column that `GET /search` can already sort by.",
  kind: "many",
  options: [
    { label: "Price", description: "A range, in the shopper's currency" },
    { label: "In stock", description: "A fifth of the catalogue is sold out at any time" },
    { label: "Brand" },
    { label: "Colour", description: "Only 40% of the products have one" },
    { label: "Rating" },
  ],
}, {
  title: "What should a search with no results say?",
  kind: "text",
}];

export const RISKY_QUESTION: QuestionInput = {
  title: "Drop the unused `legacy_sku` column?",
  body:
    "No code has read `products.legacy_sku` since the import in March, but 1,204 rows still have a value. " +
    "The migration would be:\n\n```sql\nALTER TABLE products DROP COLUMN legacy_sku;\n```\n\n**It cannot be undone.**",
  options: ["Drop it", "Export the values to a file, then drop it", "Leave it"],
};

export const ASSUMPTIONS: QuestionInput[] = [
  { title: "How many products to a page?", options: ["12", "24", "48"], assume: "B" },
  { title: "Where do sold-out products appear?", options: ["Last, and marked", "Nowhere"], assume: "A" },
];

export const AWAITED_QUESTION: QuestionInput = {
  title: "What happens to a guest's cart when they sign in?",
  body:
    `A guest fills a cart and signs in at checkout, where a saved cart waits. **Today the new one is lost.**

| Last 30 days | Checkouts | Abandoned |
|---|--:|--:|
| No saved cart | 8,412 | 21% |
| With a saved cart | 1,037 | 58% |`,
  options: [
    {
      label: "Merge the two carts",
      tag: "Recommended",
      preview:
        "```diff\n- session.cart = account.cart;\n+ session.cart = mergeCarts(account.cart, guest.cart);\n```",
    },
    { label: "Keep the guest's cart", description: "The older items move to “Saved for later”" },
    { label: "Ask the shopper", description: "Adds a step to checkout" },
  ],
  paths: ["src/cart.ts"],
};
