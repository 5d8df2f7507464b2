// Bundled in place of the MCP SDK's runtime shims. Those load Ajv and `node:process`, which would slow the start of
// every command in the binary, and idd needs neither: it validates input itself and brings its own transport.

export const process: undefined = undefined;

export class DefaultJsonSchemaValidator {
  getValidator(): never {
    throw new Error("idd's MCP server validates input with each command's own schema");
  }
}
