/** idd's version. A test checks that it is the same as the one in package.json. */
export const VERSION = "0.2.0";
