// The routes for a checkout that has `IDD_URL` and `IDD_TOKEN` in place of a git remote. It fetches the data branches,
// sends operations and claims, downloads images and indexes, listens for changes and reports its agents.
// storage/server/protocol.ts describes the messages.
import { type Context, Hono } from "hono";
import * as v from "valibot";
import { Failure, Refusal } from "../../../errors.ts";
import { IMAGES_AT_ONCE_BYTES, INPUT_BYTES } from "../../../limits.ts";
import type { Operation } from "../../../model/operations/operations.ts";
import { SessionId, Time } from "../../../model/records/fields.ts";
import { isImagePath } from "../../../model/records/images.ts";
import { CLONE_HEADER } from "../../../storage/remote/team_server.ts";
import { AGENT_PATH, MAX_OPERATIONS_AT_ONCE } from "../../../storage/server/protocol.ts";
import type { Store } from "../../../storage/store.ts";
import type { Visitor } from "../../auth/gate.ts";
import type { EventStreams } from "../../http/events.ts";
import { bodyOf } from "../../http/requests.ts";
import { AgentsReport, processIdOf } from "../relay.ts";
import type { AgentVisit } from "./agent_visit.ts";
import { updateResponse } from "./branch_updates.ts";
import type { AgentEnv, AgentGate } from "./gate.ts";
import { receiveClaims, receiveOperations } from "./sent_changes.ts";
import { compressedIndex, sealedIndexNames } from "./shared_indexes.ts";

/** One call's images in base 64, and its texts. */
const MAX_OPERATIONS_BYTES = Math.ceil(IMAGES_AT_ONCE_BYTES * 4 / 3 / INPUT_BYTES + 2) * INPUT_BYTES;

const holdings = v.record(v.string(), v.object({ commit: v.string(), objects: v.array(v.string()) }));
/** The store checks the rest of an operation. */
const SentOperation = v.looseObject({ id: v.pipe(v.string(), v.regex(/^[0-9a-f]{16}$/)) });
const ClaimKey = v.pipe(v.string(), v.regex(/^(answer|thought|conflict):[0-9a-f]{64}$/));

const FetchBody = v.object({ holdings });
const OperationsBody = v.object({
  holdings,
  branch: v.string(),
  operations: v.pipe(v.array(SentOperation), v.maxLength(MAX_OPERATIONS_AT_ONCE)),
});
const ClaimsBody = v.object({
  holdings,
  branch: v.string(),
  claims: v.record(ClaimKey, v.nullable(v.object({ sessionId: SessionId, claimedAt: Time }))),
});

/** Returns the token's store for a data branch. For one that has been retired, that is the shared questionnaire's. */
async function storeOf(agent: AgentVisit, branch: string | undefined): Promise<Store> {
  const { store } = await agent.open();
  if (branch === store.name) return store;
  return (await store.others()).find(({ name }) => name === branch) ?? store;
}

/** Runs a change. The message of a failure may name the server's files or its remote, so only its code is passed on. */
async function change<Result>(
  agent: AgentVisit,
  work: (task: { signal: AbortSignal; progress(): void }) => Promise<Result>,
): Promise<Result> {
  try {
    return await agent.run((signal) => work({ signal, progress() {} }));
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    throw new Failure(`the server cannot publish just now (${error.code})`, { code: error.code });
  }
}

/** A token's stream tells only that its repository has changed, and has the share of streams that a person has. */
function visitorOf({ token, repository }: AgentVisit): Visitor {
  return {
    person: { kind: "agent", id: token.id, name: token.name, issuer: "token" },
    roleIn: (name) => name === repository.name ? "read" : undefined,
    accessVersion: () => token.id,
  };
}

function bytesResponse(c: Context, bytes: Uint8Array | undefined): Response {
  if (bytes === undefined) return c.body(null, 204);
  return c.body(bytes as Uint8Array<ArrayBuffer>, 200, { "content-type": "application/octet-stream" });
}

export function checkoutRoutes(gate: AgentGate, streams: EventStreams): Hono<AgentEnv> {
  const routes = new Hono<AgentEnv>();

  routes.post(`/${AGENT_PATH}fetch`, gate.admit(), async (c) => {
    const { agent } = c.var;
    const request = await bodyOf(c, FetchBody);
    const project = await agent.open();
    const isFresh = Object.keys(request.holdings).length === 0;
    const indexes = isFresh ? await sealedIndexNames(project) : undefined;
    return await updateResponse(project.store.clone!, agent.token.name, request.holdings, { indexes });
  });

  routes.get(`/${AGENT_PATH}index`, gate.admit(), async (c) => {
    return bytesResponse(c, await compressedIndex(await c.var.agent.open(), c.req.query("name") ?? ""));
  });

  routes.post(`/${AGENT_PATH}operations`, gate.admit(MAX_OPERATIONS_BYTES), async (c) => {
    const { agent } = c.var;
    const request = await bodyOf(c, OperationsBody);
    const store = await storeOf(agent, request.branch);
    const operations = request.operations as Operation[];
    const outcome = await change(agent, (task) => receiveOperations(agent, store, operations, task));
    return await updateResponse(store.clone!, agent.token.name, request.holdings, outcome);
  });

  routes.post(`/${AGENT_PATH}claims`, gate.admit(), async (c) => {
    const { agent } = c.var;
    const request = await bodyOf(c, ClaimsBody);
    const store = await storeOf(agent, request.branch);
    const isAccepted = await change(agent, (task) => receiveClaims(agent, store, request, task));
    return await updateResponse(store.clone!, agent.token.name, request.holdings, { isAccepted });
  });

  routes.get(`/${AGENT_PATH}image`, gate.admit(), async (c) => {
    const path = c.req.query("path") ?? "";
    if (!isImagePath(path)) throw new Refusal("that is not the path of an image", { code: "invalid-input" });
    const store = await storeOf(c.var.agent, c.req.query("branch"));
    return bytesResponse(c, await store.readImage(path));
  });

  routes.get(`/${AGENT_PATH}events`, gate.admit(), (c) => {
    const { agent } = c.var;
    const { repository } = agent;
    const processId = processIdOf(c);
    const clone = { repository: repository.name, tag: c.req.header(CLONE_HEADER) ?? "", readsServer: true };
    // The stream counts as an open call, so that it ends when the token is revoked.
    const onOpen = (end: () => void) => {
      const forgetStream = processId && agent.clone.reportedAgents!.noteStream(agent.session(processId));
      let onClosed = () => {};
      const closed = new Promise<void>((resolve) => onClosed = resolve);
      agent.run((signal) => {
        signal.addEventListener("abort", end);
        return closed;
      }).catch(end);
      return () => {
        onClosed();
        if (forgetStream) forgetStream();
      };
    };
    return streams.respond(c, { visitor: visitorOf(agent), chosen: [repository], clone, onOpen });
  });

  routes.post(`/${AGENT_PATH}presence`, gate.admit(), async (c) => {
    const { agent } = c.var;
    const processId = processIdOf(c);
    if (processId === undefined) throw new Refusal("the report names no process", { code: "invalid-input" });
    const { agents } = await bodyOf(c, AgentsReport);
    const statuses = agents.map(({ session, state }) => ({ session: agent.session(session), state }));
    agent.clone.reportedAgents!.receive(agent.session(processId), statuses);
    return c.body(null, 204);
  });

  return routes;
}
