// Names of accounts, people and machines that are words too. Replacing each use of one would garble a text.

const listed = (words: string) => (word: string): boolean => ` ${words} `.includes(` ${word.toLowerCase()} `);

/** Nobody in particular. The last few are the words of the replacements. */
export const isGeneric = listed(
  "root user admin administrator guest owner default local localhost host node deno python ruby java postgres " +
    "jenkins ubuntu debian fedora alpine linux windows docker vscode codespace git github gitlab runner worker " +
    "agent bot claude codex copilot cursor app web www api code coder data cache store service system server " +
    "client cloud container sandbox workspace desktop laptop computer home work office main master dev developer " +
    "devops ops test tester demo example build builder deploy staging prod production nobody " +
    "redacted secret name email path address mac hostname url",
);

/** Somebody's name, but far more often just the word. */
export const isOrdinary = listed(
  "amber art bill bob brook chase chip clay cliff cole dale dash dawn dean don drew earl faith frank gene glen " +
    "grace grant guy hope hunter jack jade joy june kit lane long mark mason max may miles min nick page pat " +
    "penny ray reed rich rob rose sky sue summer victor wade ward will win young",
);
