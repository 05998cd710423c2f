import {isDeepStrictEqual} from 'node:util';
import {
	describeIssue,
	judgeConfig,
	objectionsTo,
	reviseConfig,
	unreadableConfig,
	type Config,
	type ConfigSource,
} from '../config/config.js';
import {correctionOf} from '../config/correct.js';
import {dotted, editsBetween, fragmentOf, type Edit} from '../config/edits.js';
import {recallChange} from '../model/memory-recall.js';
import {personOf} from '../model/routing/identity.js';
import type {Router} from '../model/routing/route.js';
import type {Session} from '../model/session.js';
import {dmScopes, type DmScope} from '../model/settings.js';
import type {Snapshot} from '../store/snapshot.js';
import {Failure} from '../util/failure.js';
import {toJson} from '../util/quoting.js';
import {collect, each, type Task} from '../util/task.js';
import {addTo, asRecord, someOf, unique} from '../util/values.js';
import type {Conversation} from './conversations.js';
import {freshnessOf} from './freshness.js';
import {eachSessionOf, landingOf, leadsTo, type Landing} from './landing.js';
import {findSession, routerAt} from './lookup.js';

export type Effect = 'stays' | 'starts-empty' | 'returns' | 'joins' | 'no-owner' | 'unknown' | 'depends-on-zone';

export type Placement = {readonly conversation: Conversation; readonly current: Landing};
/** A conversation that is broadcast has one for each of its sessions. */
export type Move = Placement & {readonly proposed: Landing; readonly effect: Effect};

/** The conversations that one session receives. */
export type Gathering = {
	readonly key: string;
	readonly agentId: string;
	readonly people: number;
	readonly rooms: number;
	readonly moves: readonly Move[];
};

export type Simulation = {
	readonly config: Config;
	readonly conversationCount: number;
	readonly moves: readonly Move[];
	readonly moved: readonly Move[];
	readonly sessionCount: number;
	/** Sessions that would hold more than one person or room. */
	readonly shared: readonly Gathering[];
	/** Today's sessions whose conversations would part. */
	readonly separated: readonly Gathering[];
	/** Sessions that would gather conversations which are apart today. */
	readonly merged: readonly Gathering[];
	/** Stored sessions that no conversation would lead to. */
	readonly stranded: readonly Session[];
	/** Those of them that a conversation leads to today. */
	readonly leftBehind: readonly Session[];
	/** Set when the proposal changes whether agents recall one conversation in another. */
	readonly memoryRecall?: 'off' | 'on';
};

/** The stores' conversations under the config on disk. Every proposal is compared with it. */
export type Baseline = {readonly snapshot: Snapshot; readonly now: number; readonly placements: readonly Placement[]};

export function* baselineOf(snapshot: Snapshot, conversations: readonly Conversation[], now: number): Task<Baseline> {
	const router = routerAt(snapshot, snapshot.savedConfig, now);
	const placements = yield* collect(conversations, conversation => ({
		conversation,
		current: landingOf(router, conversation),
	}));
	return {snapshot, now, placements};
}

/** The config with what-ifs, or another file in its place, and then more edits. */
export const proposedConfig = (config: Config, source: ConfigSource | undefined, edits: readonly Edit[]): Config =>
	source ? judgeConfig(source, config.rules, [...config.edits, ...edits]) : reviseConfig(config, edits);

const routingBlocks = ['session', 'bindings'];

/** An agent's own block may hold tokens, so a new agent is given only its name and mark. */
function showable({path, value}: Edit): Edit | undefined {
	const place = dotted(path);
	if (
		routingBlocks.includes(path[0] ?? '') ||
		/^agents\.(ownership|defaults\.systemAgent|entries\.[^.]+\.default)/.test(place)
	)
		return {path, value};
	const bare = (agent: unknown) => (asRecord(agent).default ? {default: true} : {});
	if (/^agents\.entries\.[^.]+$/.test(place)) return {path, value: value && bare(value)};
	if (place !== 'agents.entries' || !value) return undefined;
	return {path, value: Object.fromEntries(Object.entries(asRecord(value)).map(([id, agent]) => [id, bare(agent)]))};
}

/** What to change in the config on disk to get the proposal, naming what it cannot show. */
export function proposalFragment(saved: Config, proposal: Config): string | undefined {
	const all = editsBetween(saved.written, proposal.written);
	if (all.length === 0) return undefined;
	const hidden = unique(all.filter(edit => !isDeepStrictEqual(showable(edit), edit)).map(({path}) => toJson(path[0])));
	const note =
		hidden.length > 0
			? `// The proposal has more under ${hidden.join(', ')}. Copy that from the proposal itself.\n`
			: '';
	return note + fragmentOf(all.flatMap(edit => showable(edit) ?? []));
}

/** A proposal that the gateway would refuse gets its error and the corrected form, never a prediction. */
export function requireAccepted(saved: Config, proposal: Config): void {
	if (proposal.source.isUnreadable) throw unreadableConfig(proposal.source);
	const objections = objectionsTo(proposal, saved);
	if (objections.length === 0) return;
	const {edits, remaining} = correctionOf(proposal);
	const causes = someOf(objections, 5, issue => describeIssue(proposal, issue), '; ');
	const corrected =
		edits.length > 0 && remaining.length === 0 && proposalFragment(saved, reviseConfig(proposal, edits));
	const hint = corrected ? `\nCorrected form:\n${corrected}` : '';
	throw new Failure(
		'proposal-invalid',
		`OpenClaw ${proposal.rules.version} would refuse this proposal: ${causes}.${hint}`,
	);
}

function effectOf(snapshot: Snapshot, now: number, {conversation, current}: Placement, proposed: Landing): Effect {
	if (proposed.unknown.length > 0) return 'unknown';
	if (!proposed.key) return 'no-owner';
	if (proposed.id === current.id) return 'stays';
	const row = findSession(snapshot, proposed.key, proposed.route.agentId);
	if (!row) return 'starts-empty';
	const fresh = freshnessOf(snapshot, row, now)?.fresh;
	if (!fresh) return fresh === false ? 'starts-empty' : 'depends-on-zone';
	return conversation.stays.some(stay => stay.session.id === row.id) ? 'returns' : 'joins';
}

function* gatherings(
	router: Router,
	moves: readonly Move[],
	side: 'current' | 'proposed',
): Task<{count: number; plural: Gathering[]}> {
	const groups = new Map<string, Move[]>();
	yield* each(moves, move => move[side].id !== undefined && addTo(groups, move[side].id, move));
	const plural = yield* collect(groups.values(), group => {
		const landing = group[0]?.[side];
		if (!landing?.key || group.every(move => move.conversation === group[0]?.conversation)) return undefined;
		const messages = group.map(move => move.conversation.message);
		const people = messages
			.filter(({peer}) => peer.kind === 'direct')
			.map(({channel, peer}) => personOf(router.findLink, channel, peer.id));
		const rooms = messages.filter(({peer}) => peer.kind !== 'direct').map(({channel, peer}) => `${channel} ${peer.id}`);
		return {
			key: landing.key,
			agentId: landing.route.agentId ?? '',
			people: unique(people).length,
			rooms: unique(rooms).length,
			moves: group,
		};
	});
	return {count: groups.size, plural: plural.sort((a, b) => b.people - a.people)};
}

const spans = ({moves}: Gathering, side: 'current' | 'proposed') =>
	moves.some(move => move[side].id !== moves[0]?.[side].id);

/** Today's sessions beside the proposed ones. Under a broadcast, each agent's session is compared with its own. */
function paired(current: Landing, proposed: Landing): Array<[Landing, Landing]> {
	const [before, after] = [eachSessionOf(current), eachSessionOf(proposed)];
	const counterpart = ({route}: Landing, others: readonly Landing[]) =>
		others.find(other => other.route.agentId === route.agentId);
	const dropped = before.filter(landing => !counterpart(landing, after));
	const pairs = after.map((landing): [Landing, Landing] => [
		counterpart(landing, before) ?? dropped.shift() ?? current,
		landing,
	]);
	return [...pairs, ...dropped.map((landing): [Landing, Landing] => [landing, proposed])];
}

export function* simulate(baseline: Baseline, config: Config): Task<Simulation> {
	const {snapshot, now} = baseline;
	const {savedConfig} = snapshot;
	requireAccepted(savedConfig, config);
	const [today, router] = [routerAt(snapshot, savedConfig, now), routerAt(snapshot, config, now)];
	const underProposal = snapshot.with({config});
	const stored = new Set<Session>();
	const reachedToday = new Set<string | undefined>();
	const reached = new Set<string | undefined>();
	const moves: Move[] = [];

	yield* each(baseline.placements, ({conversation, current: present}) => {
		const next = config === savedConfig ? present : landingOf(router, conversation);
		for (const {session} of conversation.stays) {
			stored.add(session);
			if (next.unknown.length > 0 || leadsTo(router, next, session)) reached.add(session.id);
			if (present.key && leadsTo(today, present, session)) reachedToday.add(session.id);
		}
		for (const [current, proposed] of paired(present, next)) {
			reached.add(proposed.id);
			reachedToday.add(current.id);
			moves.push({
				conversation,
				current,
				proposed,
				effect: effectOf(underProposal, now, {conversation, current}, proposed),
			});
		}
	});

	const before = yield* gatherings(today, moves, 'current');
	const after = yield* gatherings(router, moves, 'proposed');
	const stranded = yield* collect(stored, session => (reached.has(session.id) ? undefined : session));
	return {
		config,
		conversationCount: baseline.placements.length,
		moves,
		moved: moves.filter(move => move.proposed.id !== move.current.id),
		sessionCount: after.count,
		shared: after.plural.filter(({people, rooms}) => people + rooms > 1),
		separated: before.plural.filter(gathering => spans(gathering, 'proposed')),
		merged: after.plural.filter(gathering => spans(gathering, 'current')),
		stranded,
		leftBehind: stranded.filter(session => reachedToday.has(session.id)),
		memoryRecall: recallChange(today.settings, router.settings, router.rules),
	};
}

export const othersUnread = (agentId: string): string =>
	`Only the conversations of ${agentId} were read, and those of other agents may move too.`;

export const scopeEdit = (scope: DmScope): Edit => ({path: ['session', 'dmScope'], value: scope});

export const dmScopeOf = (config: Config): DmScope => config.settings?.session?.dmScope ?? 'main';

export const withScope = (config: Config, scope: DmScope): Config =>
	dmScopeOf(config) === scope ? config : reviseConfig(config, [scopeEdit(scope)]);

export function* compareScopes(baseline: Baseline, config: Config): Task<Record<DmScope, Simulation>> {
	const results: Array<[DmScope, Simulation]> = [];
	for (const scope of dmScopes) results.push([scope, yield* simulate(baseline, withScope(config, scope))]);
	return Object.fromEntries(results) as Record<DmScope, Simulation>;
}
