import {dotted} from '../config/edits.js';
import {parentOf} from '../model/session.js';
import {proseWidth} from '../terminal/output.js';
import {verdictLine} from '../wording/cleanup.js';
import {detailBlocks} from '../wording/session.js';
import type {Command} from './command.js';
import {sessionFields, watchFields, withNulls} from './json-fields.js';
import {keyMeant} from './named-session.js';

export const runShow: Command = invocation => {
	const {clock} = invocation.overview;
	const detail = invocation.ask('sessionDetail', {key: keyMeant(invocation)});
	const {session, send, cleanup, toolOnly} = detail;
	const undelivered = session.trouble?.undelivered;
	const {delivery} = session;
	return {
		gaps: detail.gaps,
		json: () =>
			withNulls({
				...sessionFields(detail),
				parent: parentOf(session),
				model: session.model,
				totalTokens: session.totalTokens,
				contextTokens: session.contextTokens,
				senders: detail.senders.listed.map(({channel, accountId, id, name, person, lastAt, inContext}) =>
					withNulls({channel, accountId, id, name, person, lastAt, inContext}),
				),
				sendersPartial: detail.senders.isPartial ?? false,
				pinnedModel: session.pinnedModel,
				pinnedLogin: session.pinnedLogin,
				delivery:
					delivery &&
					withNulls({
						channel: delivery.channel,
						accountId: delivery.accountId,
						to: delivery.to,
						threadId: delivery.threadId,
					}),
				watchers: detail.watchedBy.listed.map(watchFields),
				watching: detail.watching.listed.map(watchFields),
				sendPolicy: send && withNulls({...send, source: send.source && dotted(send.source)}),
				lastRunError: detail.error,
				recoveryGaveUp: session.trouble?.recoveryGaveUp,
				undelivered: undelivered && {at: undelivered.at, state: undelivered.state},
				messageToolOnly: toolOnly && withNulls({source: toolOnly.source, lastTurnSent: toolOnly.lastTurnSent}),
				findings: detail.findings,
				related: detail.relatives?.map(({relation, key}) => ({relation, key})),
				history: detail.history && {windows: detail.history.windows, oldestAt: detail.history.oldestAt},
				cleanup: cleanup && {action: cleanup.action, reason: cleanup.reason},
			}),
		text: () => [{prose: detailBlocks(detail, cleanup && verdictLine(cleanup), {clock, width: proseWidth()})}],
	};
};
