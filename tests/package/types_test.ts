// The package as a plugin's author imports it: with no other package installed.
import { assert, assertEquals } from "@std/assert";
import * as esbuild from "esbuild";
import * as api from "../../lib/api.ts";
import { dirname, join } from "../../lib/host/path.ts";
import { API_VERSION } from "../../lib/registry/define.ts";
import { pluginScaffold } from "../../templates/plugin.ts";
import { addPlugin, documentedBlocks } from "../support/plugins.ts";
import { type Folder, NODE_IDD, ROOT, sandbox } from "../support/sandbox.ts";

function copyFolder(from: string, to: Folder) {
  for (const { name, isDirectory } of Deno.readDirSync(from)) {
    if (isDirectory) copyFolder(join(from, name), to.at(name));
    else to.write(name, Deno.readFileSync(join(from, name)));
  }
}

function installInto(folder: Folder) {
  const dist = dirname(Deno.realPathSync(NODE_IDD));
  const installed = folder.at("node_modules/@debonet/idd");
  copyFolder(dist, installed.at("dist"));
  installed.write("package.json", Deno.readFileSync(join(dist, "..", "package.json")));
  folder.write("package.json", { type: "module" });
}

/** Each expected error fails the compilation if the type behind it is `any`. */
const MISUSE = `
import { about, type Context, defineCommand, flag, Refusal, Text, v } from "@debonet/idd";

defineCommand({
  name: "a", summary: "a", effect: "read", needs: "nothing", examples: [],
  input: v.strictObject({ who: about("Who", Text), loud: flag("Loud"), n: v.optional(v.number(), 1) }),
  positionals: ["who"],
  run({ who, loud, n }) {
    const typed: [string, boolean, number] = [who, loud, n];
    // @ts-expect-error
    who.toFixed();
    // @ts-expect-error
    loud.length;
    return { size: typed.length };
  },
  // @ts-expect-error
  render: ({ size }) => size,
});

defineCommand({
  name: "b", summary: "b", effect: "read", needs: "nothing", examples: [], run() {}, render: () => "",
  input: v.strictObject({ who: Text }),
  // @ts-expect-error
  positionals: ["whom"],
});

export async function use(context: Context) {
  const { state, answer } = await context.questions.wait("id");
  // @ts-expect-error
  state === "finished";
  // @ts-expect-error
  answer.choice;
  // @ts-expect-error
  await context.run("git", [], { cwd: 1 });
  // @ts-expect-error
  (await context.checkout()).update(() => ({ file: 1 }));
  // @ts-expect-error
  new Refusal("no", { hint: 1 });
}
`;

Deno.test("the docs' plugins and the scaffold compile strictly, and misuse does not", async () => {
  await using box = sandbox();
  installInto(box);
  const files = {
    "signoff.js": documentedBlocks("js")[0],
    "twice.ts": documentedBlocks("ts")[0],
    "scaffold.js": pluginScaffold("hello", API_VERSION)["plugin.js"],
    "misuse.ts": MISUSE,
  };
  for (const [name, text] of Object.entries(files)) box.write(name, text);
  const tsc = join(ROOT, "node_modules", "typescript", "bin", "tsc");
  const options = [
    "--strict",
    "--noEmit",
    "--checkJs",
    "--skipDefaultLibCheck",
    "--module",
    "nodenext",
    "--target",
    "es2022",
  ];
  const { code, stdout } = await box.spawn(["node", tsc, ...options, ...Object.keys(files)]).result;
  assertEquals([code, stdout], [0, ""]);
});

Deno.test("importing the package gives the API's values, and starts nothing", async () => {
  await using box = sandbox();
  installInto(box);
  box.write(
    "use.js",
    `import * as idd from "@debonet/idd";
    console.log(JSON.stringify([Object.keys(idd), idd.problemsOf(idd.v.object({ a: idd.Text }), { a: "" })]));`,
  );
  const { json, stderr } = await box.spawn(["node", "use.js"]).result;
  assert(stderr === "", stderr);
  assertEquals(json, [Object.keys(api), ["a must not be empty"]]);
});

Deno.test("the docs' TypeScript plugin runs once it is bundled as they say", async () => {
  await using box = sandbox();
  box.write("plugin.ts", documentedBlocks("ts")[0]);
  const { outputFiles } = await esbuild.build({
    entryPoints: [join(box.path, "plugin.ts")],
    bundle: true,
    format: "esm",
    platform: "node",
    write: false,
  });
  await esbuild.stop();
  await addPlugin(box, "twice", outputFiles[0].text);
  assertEquals(await box.ok(["twice", "21"]), "42");
});
