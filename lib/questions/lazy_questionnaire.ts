// Every command's context offers a `Questionnaire`, but that class imports all the code that works on questions, and
// most commands never use it. The context therefore holds a stand-in, which loads the code when a method is called.
import type { Questionnaire } from "./questionnaire.ts";
import type { ReadOnlyQuestions } from "./read_only_questions.ts";

type MethodName = keyof Questionnaire;
type ConstructorArguments = ConstructorParameters<typeof ReadOnlyQuestions>;
type ClassWith<Name extends MethodName> = new (...args: ConstructorArguments) => Pick<Questionnaire, Name>;
type Method = (...args: unknown[]) => Promise<unknown>;

const loadReader = async () => (await import("./read_only_questions.ts")).ReadOnlyQuestions;
const loadWhole = async () => (await import("./questionnaire.ts")).Questionnaire;

/** For each method, the smallest class that has it. The compiler refuses this table if a method is missing. */
const LOADERS: { [Name in MethodName]: () => Promise<ClassWith<Name>> } = {
  get: loadReader,
  latest: loadReader,
  latestOfAll: loadReader,
  byKey: loadReader,
  list: loadReader,
  refresh: loadReader,
  amend: loadWhole,
  amended: loadWhole,
  review: loadWhole,
  ask: loadWhole,
  askMany: loadWhole,
  closestDecisions: loadWhole,
  comment: loadWhole,
  decidedOn: loadWhole,
  decision: loadWhole,
  decisionsByFolder: loadWhole,
  done: loadWhole,
  image: loadWhole,
  inbox: loadWhole,
  reply: loadWhole,
  replyToAll: loadWhole,
  search: loadWhole,
  sync: loadWhole,
  take: loadWhole,
  think: loadWhole,
  triage: loadWhole,
  wait: loadWhole,
  waitForInbox: loadWhole,
  why: loadWhole,
  withdraw: loadWhole,
};

/** Returns an object with the methods of `new Questionnaire(...constructorArguments)`, all of which are asynchronous. */
export function lazyQuestionnaire(...constructorArguments: ConstructorArguments): Questionnaire {
  const standIn: Record<string, Method> = {};
  for (const [name, load] of Object.entries(LOADERS)) {
    standIn[name] = async (...args) => {
      const LoadedClass = await load();
      const instance = new LoadedClass(...constructorArguments);
      return Reflect.apply(Reflect.get(instance, name), instance, args);
    };
  }
  return standIn as unknown as Questionnaire;
}
