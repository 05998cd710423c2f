import {requireSettings, type Config} from '../config/config.js';
import {normalizeKey, parseAgentKey} from '../model/keys.js';
import {linkFinder, type LinkFinder} from '../model/routing/identity.js';
import {storedKey, type Router} from '../model/routing/route.js';
import {createRouter} from '../model/routing/router.js';
import {bindingsInForce} from '../model/routing/runtime-bindings.js';
import {toSession, type Session} from '../model/session.js';
import {nameOf} from '../model/session-name.js';
import type {Store} from '../store/sessions/agent-store.js';
import type {Snapshot} from '../store/snapshot.js';
import {Failure, required, usageError} from '../util/failure.js';
import {asList, asRecord, fold} from '../util/values.js';

const routers = new WeakMap<Config, Router>();

/** Throws for a config that the gateway would refuse. */
export function routerOf(config: Config): Router {
	const known = routers.get(config);
	if (known) return known;
	const unset = config.unsetVariables.map(({path}) => path);
	const router = createRouter(requireSettings(config), config.rules, {variables: config.variables, unset});
	routers.set(config, router);
	return router;
}

/** The config's router, together with the bindings that the gateway has made at run time. */
export const routerAt = ({shared}: Snapshot, config: Config, now: number): Router => ({
	...routerOf(config),
	runtimeBindings: bindingsInForce(required(shared.runtimeBindings), now),
});

/** The names of `identityLinks`, as they stand in a key. */
export const linkNamesOf = ({loaded}: Config): string[] =>
	Object.keys(asRecord(asRecord(loaded.session).identityLinks)).map(fold);

/** Who is one person does not change because something else in the config is wrong. */
export function linksOf(config: Config): LinkFinder {
	if (config.settings) return routerOf(config).findLink;
	const links = Object.entries(asRecord(asRecord(config.loaded.session).identityLinks));
	return linkFinder(Object.fromEntries(links.map(([name, ids]) => [name, asList(ids).map(String)])));
}

/** The log, if the directory has one. An unreadable one is an error, never an empty list. */
export function logOf({shared, problems}: Snapshot): Snapshot['shared']['log'] {
	const problem = shared.records ? undefined : problems.find(({path}) => path === shared.path);
	if (problem) throw new Failure(problem.code, problem.message);
	return shared.log;
}

export const storeOf = ({stores}: Snapshot, agentId: string | undefined): Store | undefined =>
	stores.find(store => store.agentId === agentId);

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
	return storedKey(routerOf(config), normalizeKey(parseAgentKey(key) ? key : `agent:${agentId}:${key}`));
}
