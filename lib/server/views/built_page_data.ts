import type { QuestionReport } from "../../model/records/report.ts";

export interface BuiltQuestion extends Omit<QuestionReport, "pending"> {
  /** It has a blank answer on record, so `idd answer` would refuse another. */
  hasBlank?: true;
  /** Of an open question: by hash, in base 64. */
  images?: Record<string, string>;
}

export interface BuiltPage {
  title: string;
  questions: BuiltQuestion[];
}
