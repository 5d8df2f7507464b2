// The data that `idd build` embeds in its page, and that web/built/main.tsx renders.
import type { QuestionReport } from "../../model/records/report.ts";

export interface BuiltQuestion extends Omit<QuestionReport, "pending"> {
  /** The question has a blank answer on record, so `idd answer` would refuse another. */
  hasBlank?: true;
  /** The images of an open question in base64, by hash. */
  images?: Record<string, string>;
}

export interface BuiltPage {
  title: string;
  questions: BuiltQuestion[];
}
