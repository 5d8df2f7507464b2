// All that the lazily loaded scripts take from the page's main script. The build gives them this very module in
// place of a copy, so that all use one Preact, one route and one set of drafts. See lazy_parts.tsx.
export { useLayoutEffect, useRef, useState } from "preact/hooks";
export { Fragment, jsx, jsxs } from "preact/jsx-runtime";
export { joinTexts, withChoice, withValue } from "../answer_form.ts";
export { Markdown } from "../markdown.tsx";
export { loadDraft, useDraft } from "../storage.ts";
export { InlineText, Timestamp } from "../text.tsx";
export { postAction, request } from "./client/requests.ts";
export { currentRoute, isRowSelected, linkTo, navigate, queryOf } from "./client/route.ts";
export { useAction } from "./client/use_action.ts";
export { useResponse } from "./client/use_response.ts";
export { Button, keepFocus, KeyHint } from "./components/button.tsx";
export { closeDialog, Dialog } from "./components/dialog.tsx";
export { errorText, Problem } from "./components/problem.tsx";
export { showSavedToast, showToast } from "./components/toast.tsx";
export { KEYS } from "./keys.ts";
export { rowKey } from "./list/steady_rows.ts";
export { LIST_PATH } from "./list/use_list.ts";
export { draftsIn, hasContent, personalKey, textAfterSent } from "./question/drafts.ts";
