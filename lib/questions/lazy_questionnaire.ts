// Every command's context offers a `Questionnaire`, but that class imports all the code that works on questions, and
// most commands never use it. The context therefore holds a stand-in, which loads the class at the first call.
import type { Questionnaire } from "./questionnaire.ts";

type MethodName = keyof Questionnaire;
type Method = (...args: unknown[]) => Promise<unknown>;

/** This is an object, and not a list, so that the compiler refuses it if a method is missing. */
const METHODS: Record<MethodName, true> = {
  ask: true,
  askMany: true,
  byKey: true,
  comment: true,
  decidedOn: true,
  done: true,
  get: true,
  image: true,
  inbox: true,
  latest: true,
  latestOfAll: true,
  list: true,
  refresh: true,
  reply: true,
  replyToAll: true,
  search: true,
  sync: true,
  take: true,
  think: true,
  wait: true,
  waitForInbox: true,
  why: true,
  withdraw: true,
};

/** Returns an object with the methods of `new Questionnaire(...parameters)`. They are all asynchronous. */
export function lazyQuestionnaire(...parameters: ConstructorParameters<typeof Questionnaire>): Questionnaire {
  const standIn: Record<string, Method> = {};
  for (const name of Object.keys(METHODS) as MethodName[]) {
    standIn[name] = async (...args) => {
      const { Questionnaire } = await import("./questionnaire.ts");
      const questionnaire = new Questionnaire(...parameters);
      return Reflect.apply(questionnaire[name], questionnaire, args);
    };
  }
  return standIn as unknown as Questionnaire;
}
