import {areLimitsKnown, cleanupInput, planStores, type CleanupOptions, type CleanupPlan} from '../analysis/cleanup.js';
import {rowsIn} from '../analysis/lookup.js';
import {Ties, type TieKind} from '../analysis/ties.js';
import {deliveryChatOf} from '../model/chat-records.js';
import {planCleanup, type PlannedRow} from '../model/cleanup/plan.js';
import {routeMessage} from '../model/routing/inbound.js';
import type {Session} from '../model/session.js';
import type {Snapshot} from '../store/snapshot.js';
import {finish} from '../util/task.js';
import {count, groupBy} from '../util/values.js';
import {refusal, type ActionContext, type SessionRequest} from './context.js';
import type {ReachedTie} from './session/action.js';

/** `--fix-dm-scope` goes by the top-level scope alone, so it also takes rows that a binding still routes to. */
function liveRowsRetired({stores}: CleanupPlan, {config}: Snapshot): string[] {
	const isInUse = (session: Session) => {
		const record = deliveryChatOf(session);
		return record !== undefined && routeMessage(config.router(), record).sessionKey === session.key;
	};
	const live = stores.flatMap(({rows}) => rows.filter(row => row.pass === 'dm-scope' && isInUse(row.session)));
	return live
		.slice(0, 1)
		.map(
			({session}) =>
				`--fix-dm-scope deletes ${count(live.length, 'session')} that messages are still routed to, such as ${session.key}.`,
		);
}

type Reach = {readonly kind: TieKind; readonly effect: (key: string, name: string) => string; readonly ends?: boolean};

/** Cleanup takes a row whatever is tied to it, and then leaves most of those ties as they are. */
const reaches: Partial<Record<PlannedRow['action'], readonly Reach[]>> = {
	archive: [
		{
			kind: 'worktree',
			effect: (key, name) => `Archiving ${key} removes its worktree ${name}. Files in it that git ignores are lost.`,
		},
		{
			kind: 'job',
			effect: (key, name) => `The cron job ${name} is tied to ${key}, and its runs there fail while that is archived.`,
			ends: false,
		},
		{
			kind: 'child',
			effect: (key, name) => `The running child ${name} cannot report back to ${key} once that is archived.`,
		},
	],
	delete: [
		{kind: 'run', effect: key => `${key} is running, and is deleted unless the gateway holds it back.`},
		{kind: 'child', effect: (key, name) => `The running child ${name} loses its parent ${key}.`},
		{
			kind: 'worktree',
			effect: (key, name) => `The worktree ${name} loses its session ${key}, and the gateway may later remove it.`,
		},
		{
			kind: 'job',
			effect: (key, name) =>
				`The cron job ${name} loses its session ${key}, and its next run there starts an empty one.`,
			ends: false,
		},
		{kind: 'binding', effect: (key, name) => `The run-time binding of ${name} loses its session ${key}.`},
	],
};

function tiesReached(rows: readonly PlannedRow[], ties: Ties): Map<string, ReachedTie[]> {
	const reachedBy = ({session, action}: PlannedRow) =>
		(reaches[action] ?? []).flatMap(({kind, effect, ends}) =>
			ties.of(session, [kind]).map(tie => ({...tie, effect: effect(session.key, tie.name), ends})),
		);
	return new Map(rows.filter(row => row.action !== 'keep').map(row => [row.session.id, reachedBy(row)]));
}

export function previewCleanup({executor, clock}: ActionContext, snapshot: Snapshot, options: CleanupOptions) {
	const unmigrated = snapshot.stores.find(store => store.live && store.live.format !== snapshot.release.rules.store);
	if (unmigrated)
		throw refusal(
			'not-possible',
			`the store of ${unmigrated.agentId} is not in this release’s format. Run "openclaw doctor --fix" first.`,
		);
	const optionsFor = (agentId: string) => executor.cleanupOptions(snapshot, agentId, options);
	const plan = finish(planStores(snapshot, clock(), options, optionsFor));
	const calls = plan.stores.map(({agentId}) => ({
		...executor.cleanupCall(snapshot, agentId, optionsFor(agentId)),
		covers: [agentId],
	}));
	const stamps = plan.stores.map(({agentId, rows, disk}, index) => {
		const taken = rows
			.filter(row => row.action !== 'keep')
			.map(({session, action}) => `${action} ${session.updatedAt ?? ''} ${session.key}`);
		return [
			agentId,
			JSON.stringify([calls[index]?.words, taken.sort(), disk.rowsAtRisk, disk.overBudget, disk.strayFiles.length]),
		] as const;
	});
	const consequences = plan.stores
		.filter(({agentId}) => options.fixDmScope && !optionsFor(agentId).fixDmScope)
		.map(
			({agentId}) =>
				`--fix-dm-scope is left out for ${agentId}: this release can do that only through its running gateway.`,
		);
	const reached = tiesReached(
		plan.stores.flatMap(({rows}) => rows),
		new Ties(snapshot, clock()),
	);
	const effects = [...reached.values()].flat().map(({effect}) => effect);
	return {
		plan,
		consequences: [...liveRowsRetired(plan, snapshot), ...effects, ...consequences],
		calls,
		stamps: new Map(stamps),
		reached,
	};
}

/** In enforce mode any write can set off the gateway's own maintenance, so an action on one row can be followed by the loss of others. */
export function upkeepDue(snapshot: Snapshot, {targets}: SessionRequest, now: number): string[] {
	const {config, stores} = snapshot;
	const written = areLimitsKnown(config)
		? stores.filter(store => targets.some(({agentId}) => agentId === store.agentId))
		: [];
	const due = written.flatMap(store => {
		const {agentId, live} = store;
		const input = live && cleanupInput(config, agentId, rowsIn(snapshot, store), now);
		return input?.limits.mode === 'enforce'
			? finish(planCleanup({...input, automatic: true})).filter(row => row.pass)
			: [];
	});
	const taken = [...groupBy(due, row => row.action)].map(
		([action, {length}]) => `${action} ${count(length, 'session')}`,
	);
	return taken.length > 0
		? [
				`Like any write, this can set off the gateway’s own cleanup, which is due to ${taken.join(' and ')}. The cleanup plan lists them.`,
			]
		: [];
}
