import path from 'node:path';
import {expandHome, isInside, type Location} from '../../config/files/locate.js';
import {agentSlug} from '../../model/keys.js';
import {asList, asRecord, asText, groupBy, unique, type Json} from '../../util/values.js';
import {namesIn, realPath, statOf} from '../files/file-system.js';
import type {InstallFacts} from '../shared/install-facts.js';

/** Where an agent's store is, in each of the two formats. Either file, or neither, may exist. */
export type StorePlace = {readonly agentId: string; readonly sqlitePath: string; readonly jsonPath: string};

export type Territory = {
	readonly location: Location;
	/** Whether paths may lead out of the state directory. In a copy they would lead to the original. */
	readonly followsOutside: boolean;
};

const databaseName = 'openclaw-agent.sqlite';

/** Throws for a file that a copy's paths or links put outside the copy. */
export function admit({location, followsOutside}: Territory, file: string): void {
	if (followsOutside || isInside(realPath(location.stateDir), realPath(file))) return;
	throw new Error(
		`it lies outside ${location.stateDir}, and if that is a copy it belongs to the original. To read it anyway, pass --outside-stores.`,
	);
}

function configuredAgents(config: Json): string[] {
	const {list, entries} = asRecord(config.agents);
	const ids = [...asList(list).map(agent => asText(asRecord(agent).id)), ...Object.keys(asRecord(entries))];
	return ids.map(agentSlug);
}

/** A copied config still names the original's folders. The longest end of the path that exists here is the same place. */
function withinCopy({location, followsOutside}: Territory, file: string): string {
	const {stateDir} = location;
	if (isInside(stateDir, file) || (followsOutside && statOf(path.dirname(path.dirname(file))))) return file;
	const parts = file.split(path.sep);
	const candidates = parts.slice(1, -1).map((_, start) => path.join(stateDir, ...parts.slice(start + 1)));
	const exists = (candidate: string) => [candidate, databaseFor(candidate)].some(item => statOf(path.dirname(item)));
	const loose = path.join(stateDir, path.basename(file));
	return candidates.find(exists) ?? ((statOf(loose) ?? statOf(databaseFor(loose))) ? loose : file);
}

function databaseFor(storePath: string): string {
	const {dir, base, name, ext} = path.parse(storePath);
	if (ext === '.sqlite') return storePath;
	if (base !== 'sessions.json') return path.join(dir, `${name}.sqlite`);
	const isStandard = path.basename(dir) === 'sessions' && path.basename(path.resolve(dir, '../..')) === 'agents';
	return isStandard ? path.resolve(dir, '../agent', databaseName) : path.join(dir, databaseName);
}

/** The file that `session.store` names for an agent, taken as written. */
export function configuredStorePath(location: Location, config: Json, agentId: string): string | undefined {
	const template = asText(asRecord(config.session).store);
	return (
		template && path.resolve(location.stateDir, expandHome(template.replaceAll('{agentId}', agentId), location.home))
	);
}

export function discoverStores(territory: Territory, config: Json, registry: InstallFacts['registry']): StorePlace[] {
	const {location} = territory;
	const agentsDir = path.join(location.stateDir, 'agents');
	const folders = namesIn(agentsDir).filter(name => name === agentSlug(name));
	const configured = configuredAgents(config);
	const agentIds = unique([
		...(configured.length > 0 ? configured : ['main']),
		...folders,
		...registry.map(row => agentSlug(row.agentId)),
	]);

	const places = agentIds.map(agentId => {
		const custom = configuredStorePath(location, config, agentId);
		const storePath = custom
			? withinCopy(territory, custom)
			: path.join(agentsDir, agentId, 'sessions', 'sessions.json');
		const sqlitePath = databaseFor(storePath);
		// Agents that share one `session.store` get databases side by side, whose names only the registry knows.
		const registered = registry.find(
			row => row.agentId === agentId && !row.path.endsWith(path.join('agent', databaseName)),
		);
		const sibling = custom && registered && path.join(path.dirname(sqlitePath), path.basename(registered.path));
		const jsonPath = storePath === sqlitePath ? path.join(path.dirname(storePath), 'sessions.json') : storePath;
		return {agentId, sqlitePath: sibling && statOf(sibling) ? sibling : sqlitePath, jsonPath};
	});
	return [...groupBy(places, place => place.sqlitePath).values()].flatMap(sharing => sharing.slice(0, 1));
}
