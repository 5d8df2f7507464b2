// Decides which format number a questionnaire is stored under. A release refuses a higher format than it knows, and
// says "upgrade idd", so the number rises only once the records hold something that an older release would misread.
import { amendmentsIn } from "../amendments/amendment.ts";
import type { Records } from "../records/types.ts";

/** The lowest format that has a format file. Release 0.2.0 reads no higher one. */
export const BASE_FORMAT = 2;
/** The highest format that this release reads. */
export const NEWEST_FORMAT = 3;

/**
 * One test for each thing that release 0.2.0 would misread. A test is given the live records and the collections
 * that are being written, so it sees a record at least in the commit that adds it.
 */
const NEEDS_FORMAT_3: readonly ((records: Records) => boolean)[] = [
  // It would show an answer that an agent reported as a person's decision.
  ({ activity }) => [...activity.values()].some(({ reportedBy }) => reportedBy !== undefined),
  // It would ignore amendments, and so go on showing a retired decision as in force.
  (records) => amendmentsIn(records).length > 0,
];

/** The lowest format that can hold these records. `hasPurges` says whether purge markers are stored beside them. */
export function formatNeeded(records: Records, { hasPurges = false } = {}): number {
  return hasPurges || NEEDS_FORMAT_3.some((test) => test(records)) ? NEWEST_FORMAT : BASE_FORMAT;
}
