import {type Config} from '../config/config.js';
import {normalizeKey, parseAgentKey} from '../model/keys.js';
import {linkFinder, type LinkFinder} from '../model/routing/identity.js';
import {storedKey, type Router} from '../model/routing/route.js';
import {bindingsInForce} from '../model/routing/runtime-bindings.js';
import {toSession, type Session} from '../model/session.js';
import {nameOf} from '../model/session-name.js';
import type {Store} from '../store/sessions/agent-store.js';
import type {Snapshot} from '../store/snapshot.js';
import {Failure, usageError} from '../util/failure.js';
import {asList, asRecord, fold, groupBy} from '../util/values.js';
import {derived} from '../util/derived.js';

/** The config's router, together with the bindings that the gateway has made at run time. */
export const routerAt = ({shared}: Snapshot, config: Config, now: number): Router => ({
	...config.router(),
	runtimeBindings: bindingsInForce(shared.runtimeBindings, now),
});

/** The names of `identityLinks`, as they stand in a key. */
export const linkNamesOf = ({loaded}: Config): string[] =>
	Object.keys(asRecord(asRecord(loaded.session).identityLinks)).map(fold);

/** Who is one person does not change because something else in the config is wrong. */
export function linksOf(config: Config): LinkFinder {
	if (config.settings) return config.router().findLink;
	const links = Object.entries(asRecord(asRecord(config.loaded.session).identityLinks));
	return linkFinder(Object.fromEntries(links.map(([name, ids]) => [name, asList(ids).map(String)])));
}

/** The log, if the directory has one. An unreadable one is an error, never an empty list. */
export function logOf(snapshot: Snapshot): Snapshot['live']['signals'] {
	const {shared, live} = snapshot;
	const isOpen = live.size !== undefined;
	const problem = isOpen ? undefined : snapshot.problems.find(({path}) => path === shared.path);
	if (problem) throw new Failure(problem.code, problem.message);
	return live.signals;
}

export const storeOf = ({stores}: Snapshot, agentId: string | undefined): Store | undefined =>
	stores.find(store => store.agentId === agentId);

const rowsByAgent = derived(({sessions}: Snapshot) => groupBy(sessions, session => session.agentId));

/** In the file's order for a JSON store, and else the newest first. */
export const rowsIn = (snapshot: Snapshot, store: Store): readonly Session[] =>
	store.keyOrder?.flatMap(key => store.get(key) ?? []) ?? rowsByAgent(snapshot).get(store.agentId) ?? [];

/** `agentId` names the owner of a key such as `global`, which every agent can have. */
export function findSession(snapshot: Snapshot, key: string, agentId?: string): Session | undefined {
	const inOwnStore = storeOf(snapshot, agentId ?? parseAgentKey(key)?.agentId)?.get(key);
	if (inOwnStore || (agentId && !parseAgentKey(key))) return inOwnStore;
	return snapshot.stores.find(store => store.get(key))?.get(key);
}

/** Who or what a key is for. Once its row has gone, only the key can say. */
export const nameFor = (snapshot: Snapshot, key: string, agentId?: string): string =>
	key &&
	nameOf(findSession(snapshot, key, agentId) ?? toSession(agentId ?? parseAgentKey(key)?.agentId ?? '', key, {}));

/** True only if the key's store was read in full and lacks it. An unread store proves nothing. */
export function isAbsent(snapshot: Snapshot, key: string, agentId = parseAgentKey(key)?.agentId): boolean {
	if (!snapshot.complete || (snapshot.agentId && snapshot.agentId !== agentId)) return false;
	return !storeOf(snapshot, agentId)?.problems.length && !findSession(snapshot, key, agentId);
}

/** The row for a key that the operator typed. */
export function resolveSession(snapshot: Snapshot, typed: string): Session | undefined {
	for (const key of [typed, normalizeKey(typed)]) {
		const found = snapshot.stores.flatMap(store => store.get(key) ?? []);
		if (found.length > 1) {
			throw usageError(
				`The agents ${found.map(row => row.agentId).join(', ')} each have "${key}". Choose one with --agent.`,
			);
		}
		if (found[0]) return found[0];
	}
	return undefined;
}

export function requireSession(snapshot: Snapshot, key: string): Session {
	const session = resolveSession(snapshot, key);
	if (session) return session;
	const [problem] = snapshot.problems;
	if (problem && !isAbsent(snapshot, key)) throw new Failure(problem.code, problem.message);
	throw new Failure(
		'no-such-session',
		`There is no session "${key}" in the store. List the keys with "clawloupe sessions".`,
		1,
	);
}

/** The row that the gateway looks for when a call or a cron job of an agent names a key. */
export function keyMeantBy({config}: Snapshot, agentId: string, key: string): string {
	if (key === 'global' || key === 'unknown') return key;
	return storedKey(config.router(), normalizeKey(parseAgentKey(key) ? key : `agent:${agentId}:${key}`));
}
