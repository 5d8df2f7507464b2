// These run on any system, with a stand-in for a rename that Windows blocks.
import { assertEquals, assertThrows } from "@std/assert";
import { isWriteDenied, systemCode } from "../../lib/errors.ts";
import { renameWhenFree } from "../../lib/host/rename.ts";

function failingWith(codes) {
  return () => {
    if (codes.length > 0) throw Object.assign(new Error("blocked"), { code: codes.shift() });
  };
}

Deno.test("a rename that a reader blocks is tried until it goes through", () => {
  const codes = ["EPERM", "EACCES", "EBUSY"];
  renameWhenFree(failingWith(codes), "from", "to");
  assertEquals(codes, []);
});

Deno.test("a rename that stays blocked is not taken for a read-only folder", () => {
  const error = assertThrows(() =>
    renameWhenFree(failingWith(Array(100).fill("EPERM")), "from", "to", () => {})
  );
  assertEquals({ code: systemCode(error), isWriteDenied: isWriteDenied(error) }, {
    code: "EBUSY",
    isWriteDenied: false,
  });
});

Deno.test("any other failure of a rename is thrown at once", () => {
  assertEquals(
    systemCode(assertThrows(() => renameWhenFree(failingWith(["ENOENT"]), "from", "to"))),
    "ENOENT",
  );
});
