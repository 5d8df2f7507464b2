/** An assessment for `idd route` with these two vagueness scores. */
export function assessment(members: object = {}, v1 = 2, v4 = 2) {
  return {
    title: "The menu feels off",
    type: "bug",
    vagueness: {
      v1: { score: v1, reason: "It names an area" },
      v4: { score: v4, reason: "It says 'nicer'" },
    },
    ...members,
  };
}
