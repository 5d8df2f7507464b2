// The project's own rule for `deno lint`: one statement declares or assigns one thing.
/// <reference lib="deno.unstable" />

const plugin: Deno.lint.Plugin = {
  name: "idd",
  rules: {
    "one-fact-per-statement": {
      create: (context) => ({
        VariableDeclaration(node) {
          if (node.declarations.length > 1 && node.parent.type !== "ForStatement") {
            context.report({ node, message: "Declare each variable in a statement of its own." });
          }
        },
        AssignmentExpression(node) {
          if (node.left.type === "ArrayPattern" && node.right.type === "ArrayExpression") {
            context.report({ node, message: "Assign each value in a statement of its own." });
          }
        },
      }),
    },
  },
};

export default plugin;
