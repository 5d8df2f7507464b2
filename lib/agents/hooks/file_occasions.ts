// What the hooks that show a file's decisions pass to each other.
import type { Repository } from "../../storage/git/repository.ts";

/** Some files of one checkout. */
export interface CheckoutPaths {
  checkout: Repository;
  /** Relative to the top of the checkout, with forward slashes. */
  paths: string[];
}

/** When the agent is shown a file's decisions. */
export type Occasion = "read" | "edit" | "turn-end";
