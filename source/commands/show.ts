import {planIfKnown} from '../analysis/cleanup.js';
import {reasonOf} from '../analysis/cleanup-reasons.js';
import {detailOf} from '../analysis/detail.js';
import {requireSession} from '../analysis/lookup.js';
import {proseWidth} from '../cli/output.js';
import {dotted} from '../config/edits.js';
import {parentOf} from '../model/session.js';
import {finish} from '../util/task.js';
import {actionSpans} from '../wording/cleanup.js';
import {detailBlocks} from '../wording/session.js';
import type {Command} from './command.js';
import {sessionFields, watchFields, withNulls} from './json-fields.js';

export const runShow: Command = ({snapshot, clock, input: [key = '']}) => {
	const {config} = snapshot;
	const session = requireSession(snapshot, key);
	const detail = detailOf(snapshot, session, clock.now);
	const ownStore = {...snapshot, stores: snapshot.stores.filter(store => store.agentId === session.agentId)};
	const plan = finish(planIfKnown(ownStore, clock.now));
	const row = plan?.stores[0]?.rows.find(planned => planned.session.id === session.id);
	const cleanup = plan && row && {action: row.action, reason: reasonOf(row, plan)};
	const {delivery} = session;
	const {send} = detail;
	return {
		json: () =>
			withNulls({
				...sessionFields(snapshot, session, clock.now, detail.stateVersion),
				parent: parentOf(session),
				model: session.model,
				totalTokens: session.totalTokens,
				contextTokens: session.contextTokens,
				senders: detail.senders.map(({channel, accountId, id, name, person, lastAt, inContext}) =>
					withNulls({channel, accountId, id, name, person, lastAt, inContext}),
				),
				delivery:
					delivery &&
					withNulls({
						channel: delivery.channel,
						accountId: delivery.accountId,
						to: delivery.to,
						threadId: delivery.threadId,
					}),
				watchers: detail.watchedBy.map(watchFields),
				watching: detail.watching.map(watchFields),
				sendPolicy: send && withNulls({...send, source: send.source && dotted(send.source)}),
				cleanup,
			}),
		text: () => [
			{
				prose: detailBlocks(detail, {
					config,
					clock,
					width: proseWidth(),
					cleanup: cleanup && [actionSpans[cleanup.action], `: ${cleanup.reason}`],
				}),
			},
		],
	};
};
