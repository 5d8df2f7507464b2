// Keeps browsers' Web Push subscriptions among their people's channels on a team server.
import { Refusal } from "../../../errors.ts";
import { withChannel, withoutChannel } from "../../../notify/stored_channel.ts";
import type { Visitor } from "../../auth/gate.ts";
import type { Subscriptions } from "../../notifications/push_routes.ts";
import { channelsOf, type Person } from "../person.ts";
import type { Team } from "../team.ts";
import type { Notifier } from "./notifier.ts";

export function personBehind({ people }: Team, visitor: Visitor): Person {
  const person = people.withId(visitor.person?.id);
  if (person !== undefined) return person;
  throw new Refusal("Only a person can have notifications", { code: "forbidden" });
}

export function teamSubscriptions(team: Team, notifier: Notifier): Subscriptions {
  const idOf = (visitor: Visitor) => personBehind(team, visitor).id;
  return {
    find: (visitor, id) =>
      channelsOf(personBehind(team, visitor)).filter((channel) => channel.kind === "push").find((push) =>
        push.id === id
      ),
    add: (visitor, subscription) =>
      team.people.change(idOf(visitor), (person) => {
        // A sign-in is one browser, which has one subscription.
        const others = channelsOf(person).filter((channel) =>
          channel.kind !== "push" || channel.signInId !== subscription.signInId
        );
        return { ...person, channels: withChannel(others, subscription) };
      }),
    remove: (visitor, id) =>
      team.people.change(
        idOf(visitor),
        (person) => ({ ...person, channels: withoutChannel(channelsOf(person), id) }),
      ),
    sendTest: (visitor, subscription) => notifier.sendTest(idOf(visitor), subscription),
    lastFailure: (visitor, id) => notifier.lastFailure(idOf(visitor), id),
  };
}
