// Names of accounts, people and machines that are also common words. Redaction treats them with care, because
// replacing every "admin" or "will" would garble a text.

/** Returns a test of whether a word, in any letter case, is one of the space-separated `words`. */
function matcherFor(words: string): (word: string) => boolean {
  return (word) => ` ${words} `.includes(` ${word.toLowerCase()} `);
}

/**
 * Whether a name identifies nobody in particular. The last few are the words of placeholders such as
 * [redacted-name], which must not be redacted again.
 */
export const isGenericName = matcherFor(
  "root user admin administrator guest owner default local localhost host node deno python ruby java postgres " +
    "jenkins ubuntu debian fedora alpine linux windows docker vscode codespace git github gitlab runner worker " +
    "agent bot claude codex copilot cursor app web www api code coder data cache store service system server " +
    "client cloud container sandbox workspace desktop laptop computer home work office main master dev developer " +
    "devops ops test tester demo example build builder deploy staging prod production nobody " +
    "redacted secret name email path address mac hostname url",
);

/** Whether a person's name is far more often used as an ordinary word. */
export const isEverydayWord = matcherFor(
  "amber art bill bob brook chase chip clay cliff cole dale dash dawn dean don drew earl faith frank gene glen " +
    "grace grant guy hope hunter jack jade joy june kit lane long mark mason max may miles min nick page pat " +
    "penny ray reed rich rob rose sky sue summer victor wade ward will win young",
);
