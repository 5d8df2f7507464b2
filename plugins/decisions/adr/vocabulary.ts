// The words that ADRs (architecture decision records) use for their fields, sections and statuses, in each
// language that idd reads. Every table maps a word in lower case to its meaning.

/**
 * Turns lists of comma-separated words, keyed by their meaning, into a map from each word to that meaning.
 */
function meaningByWord<Meaning extends string>(wordLists: Record<Meaning, string>): Map<string, Meaning> {
  const meanings = new Map<string, Meaning>();
  for (const [meaning, list] of Object.entries<string>(wordLists)) {
    for (const word of list.split(/,\s+/)) meanings.set(word, meaning as Meaning);
  }
  return meanings;
}

/** The labels of the fields, which are values such as "Status: accepted". */
export const FIELD_BY_LABEL = meaningByWord({
  status:
    `status, state, current status, decision status, adr status, 状态, 狀態, 当前状态, 决策状态, ステータス, 状態,
    상태, estado, statut, stato, статус`,
  date: "date, decision date, 日期, 决策日期, 日付, 決定日, 날짜, datum, fecha, data, дата",
  deciders: "deciders, decision makers, 决策者, 决策人, 決策者, 決定者, 意思決定者",
  superseded_by:
    `superseded by, superceded by, supersededby, replaced by, 被取代, 被替代, 取代者, 替代者, 後継,
    置き換え先`,
  supersedes: "supersedes, supercedes, replaces, 取代, 替代, 置き換え対象, 置き換え元",
});
/** A field that idd reads. */
export type FieldName = NonNullable<ReturnType<typeof FIELD_BY_LABEL.get>>;

/** The headings that an export writes, and their usual variants. */
export const PART_BY_ENGLISH_HEADING = meaningByWord({
  status: "status",
  context: "context, context and problem statement",
  options: "considered options, options considered",
  decision: "decision, decision outcome",
  consequences: "consequences",
  rationale: "rationale",
  user_words: "in the person's words",
});
/** A part of a ledger entry that a section can fill. "more" takes the sections that fit no other part. */
export type EntryPart = NonNullable<ReturnType<typeof PART_BY_ENGLISH_HEADING.get>> | "more";

/** The headings of the sections, in every language. */
export const PART_BY_HEADING = new Map<string, EntryPart>([
  ...PART_BY_ENGLISH_HEADING,
  ...meaningByWord({
    context: "背景, 上下文, コンテキスト, 文脈, 배경, 맥락, kontext, contexto, contexte, contesto, контекст",
    options: "备选方案, 候选方案, 検討した選択肢, 選択肢",
    decision:
      "决策, 决定, 決策, 決定, 決定事項, 決定内容, 결정, entscheidung, decisión, decisão, décision, decisione, решение",
    consequences:
      `后果, 後果, 影响, 影響, 結果, 결과, konsequenzen, consecuencias, consequências, conséquences,
      conseguenze, последствия`,
    rationale: "理由, 根拠",
  }),
]);

/** These statuses are stored as the file has them. */
const ENGLISH_STATUSES =
  `draft, proposed, pending, open, in review, under review, in discussion, under discussion, in progress,
  accepted, approved, adopted, agreed, decided, active, final, implemented, done, completed, amended, partially accepted,
  partially implemented, on hold, deferred, postponed, rejected, declined, withdrawn, abandoned, cancelled, reverted,
  deprecated, obsolete, retired, archived, replaced, superseded, partly superseded, partially superseded`;

/** Every known status. One in another language is stored in English. */
export const STATUS_BY_WORD = new Map<string, string>([
  ...ENGLISH_STATUSES.split(/,\s+/).map((word) => [word, word] as const),
  ...meaningByWord({
    draft: "草案, 草稿, 下書き, ドラフト, 초안, entwurf, borrador, rascunho, brouillon, черновик",
    proposed:
      `提议, 已提议, 提议中, 提議, 提案, 提案中, 提案済み, 제안, 제안됨, vorgeschlagen, propuesto, propuesta, proposto,
      proposta, proposé, proposée, предложено`,
    accepted:
      `接受, 已接受, 采纳, 已采纳, 採納, 已採納, 已采用, 已採用, 已批准, 已通过, 已决定, 承認, 承認済み, 承認済, 採用,
      採用済み, 採択, 採択済み, 受理, 決定, 決定済み, 승인, 승인됨, 채택, 채택됨, akzeptiert, angenommen, aceptado, aceptada, aceito,
      aceita, accepté, acceptée, accettato, accettata, принято, принят`,
    implemented: "已实施, 已实现, 実装済み, 実装済",
    rejected:
      `拒绝, 已拒绝, 已拒絕, 已否决, 却下, 棄却, 不採用, 거부됨, 기각, abgelehnt, rechazado, rechazada, rejeitado,
      rejeitada, rejeté, rejetée, отклонено`,
    deprecated:
      `弃用, 已弃用, 废弃, 已废弃, 已棄用, 已廢棄, 廃止, 廃止済み, 非推奨, 폐기, 폐기됨, veraltet, obsoleto, obsoleta,
      obsolète, устарело`,
    superseded:
      `superceded, 已取代, 已替代, 被取代, 被替代, 已被取代, 已被替代, 置き換え, 置き換え済み, 置換, 置換済み, 대체됨,
      ersetzt, reemplazado, reemplazada, substituído, substituída, remplacé, remplacée, заменено`,
  }),
]);

/** Matches what people write in a field that has no value, such as "n/a" or a dash. */
export const EMPTY_VALUE =
  /^[^\p{L}\p{N}]*(?:$|(?:n\/?a|none|nothing|no|not|nil|null|false|tbd|无|無|なし|없음)(?![\p{L}\p{N}]))/iu;

/**
 * Brings a label or heading into the tables' form: lower case, with no number, emoji
 * or translation around it.
 */
export function normalizeLabel(label: string): string {
  const lowerCase = label.slice(0, 100).normalize().toLowerCase();
  const fromFirstLetter = lowerCase.replace(/^[^\p{L}]+/u, "");
  const withoutTranslation = fromFirstLetter.split(/[(（/]/, 1)[0]!;
  return withoutTranslation.replace(/[\s_*`:：-]+/g, " ").trim();
}
