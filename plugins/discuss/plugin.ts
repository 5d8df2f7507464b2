import { definePlugin } from "../../lib/api.ts";

export default definePlugin({
  name: "discuss",
  // An interview's record is working state; what it decided is found in the files that it wrote.
  describe: () => undefined,
  async listings(context) {
    const checkout = await context.checkout();
    return checkout.kind(".jdi") === undefined
      ? []
      : (await import("./jdi/listings.ts")).listingsOf(checkout, context.progress);
  },
});
