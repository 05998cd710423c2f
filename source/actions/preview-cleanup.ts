import {planStores, type CleanupOptions, type CleanupPlan} from '../analysis/cleanup.js';
import {routerOf} from '../analysis/lookup.js';
import {deliveryChatOf} from '../model/chat-records.js';
import {routeMessage} from '../model/routing/inbound.js';
import type {Session} from '../model/session.js';
import type {Snapshot} from '../store/snapshot.js';
import {finish} from '../util/task.js';
import {count} from '../util/values.js';
import {refusal, type ActionContext} from './context.js';

/** `--fix-dm-scope` goes by the top-level scope alone, so it also takes rows that a binding still routes to. */
function liveRowsRetired({stores}: CleanupPlan, {config}: Snapshot): string[] {
	const isInUse = (session: Session) => {
		const record = deliveryChatOf(session);
		return record !== undefined && routeMessage(routerOf(config), record).sessionKey === session.key;
	};
	const live = stores.flatMap(({rows}) => rows.filter(row => row.pass === 'dm-scope' && isInUse(row.session)));
	return live
		.slice(0, 1)
		.map(
			({session}) =>
				`--fix-dm-scope deletes ${count(live.length, 'session')} that messages are still routed to, such as ${session.key}.`,
		);
}

export function previewCleanup({executor, clock}: ActionContext, snapshot: Snapshot, options: CleanupOptions) {
	const unmigrated = snapshot.stores.find(
		store => store.queries && store.queries.format !== snapshot.release.rules.store,
	);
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
	return {plan, consequences: [...liveRowsRetired(plan, snapshot), ...consequences], calls, stamps: new Map(stamps)};
}
